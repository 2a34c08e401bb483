//! The valid inputs that mutants start from.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// Longer files cost time, and reach nothing that shorter ones do not.
const LONGEST_FILE: u64 = 24 << 10;

pub fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

/// Each sample, with the extension of its file.
#[derive(Default)]
pub struct Corpus(Vec<(String, Vec<u8>)>);

impl Corpus {
    pub fn read(folders: &[PathBuf]) -> io::Result<Self> {
        let mut corpus = Self::default();
        for folder in folders {
            corpus.add(folder).map_err(|error| io::Error::other(format!("{}: {error}", folder.display())))?;
        }
        Ok(corpus)
    }

    pub fn with_extension(&self, wanted: &str) -> Vec<Vec<u8>> {
        self.0.iter().filter(|(extension, _)| extension == wanted).map(|(_, sample)| sample.clone()).collect()
    }

    fn add(&mut self, path: &Path) -> io::Result<()> {
        if path.is_dir() {
            let mut paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
            paths.sort();
            return paths.iter().try_for_each(|path| self.add(path));
        }
        if path.metadata()?.len() <= LONGEST_FILE {
            let extension = extension_of(&path.to_string_lossy());
            match String::from_utf8(fs::read(path)?) {
                Ok(text) => self.split(&text, extension),
                Err(binary) => self.0.push((extension, binary.into_bytes())),
            }
        }
        Ok(())
    }

    /// A lit test may hold several inputs, for `--split-input-file` or `split-file`. Its comments are dropped.
    fn split(&mut self, text: &str, mut extension: String) {
        let mut sample = String::new();
        for line in text.lines().map(str::trim).chain(["// -----"]) {
            let name = ["#--- ", "//--- ", ";--- "].iter().find_map(|mark| line.strip_prefix(mark));
            if name.is_some() || line == "// -----" {
                self.0.extend((!sample.is_empty()).then(|| (extension.clone(), std::mem::take(&mut sample).into())));
                extension = name.map_or(extension, extension_of);
            } else if !line.is_empty() && !line.starts_with("//") && !line.starts_with(';') {
                sample.extend([line, "\n"]);
            }
        }
    }
}

fn extension_of(name: &str) -> String {
    name.rsplit('.').next().unwrap_or_default().to_owned()
}
