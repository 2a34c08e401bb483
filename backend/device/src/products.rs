//! The other names that Intel has for our devices, and for products that run the same instructions.

use std::sync::LazyLock;

use crate::Device;

/// Each device with the acronyms, steppings and IP versions of its products.
const PRODUCTS: [(&str, &str); 8] = [
    ("skl", "9.0.9"),
    ("tgllp", "tgl 12.0.0 rkl 12.1.0 adl-s rpl-s 12.2.0 adl-p rpl-p 12.3.0 adl-n 12.4.0 dg1 12.10.0"),
    (
        "dg2",
        "acm-g10 dg2-g10 ats-m150 dg2-g10-a0 dg2-g10-a1 dg2-g10-b0 dg2-g10-c0 12.55.8 \
         acm-g11 dg2-g11 ats-m75 dg2-g11-a0 dg2-g11-b0 dg2-g11-b1 12.56.5 acm-g12 dg2-g12 dg2-g12-a0 12.57.0",
    ),
    ("mtl", "mtl-u mtl-m mtl-s arl-u arl-s mtl-u-a0 mtl-u-b0 12.70.4 mtl-h mtl-p mtl-h-a0 mtl-h-b0 12.71.4"),
    ("pvc", "pvc-xt-b0 pvc-xt-b1 pvc-xt-c0 12.60.7"),
    ("bmg", "bmg-g21 bmg-g21-a0 bmg-g21-a1 bmg-g21-b0 20.1.0 bmg-g31 bmg-g31-a0 20.2.0"),
    ("lnl", "lnl-m lnl-a0 lnl-a1 lnl-b0 20.4.4"),
    (
        "ptl",
        "ptl-h ptl-h-a0 ptl-h-b0 30.0.4 ptl-u ptl-u-a0 30.1.0 wcl wcl-a0 wcl-a1 30.3.1 \
         nvl-s nvl-hx nvl-ul nvl-s-a0 nvl-s-b0 30.4.4 nvl-u nvl-h nvl-u-a0 nvl-u-a1 nvl-u-b0 30.5.4",
    ),
];

impl Device {
    /// A copy of a device for each of its other names, which is that copy's [`Self::product`].
    pub fn products() -> &'static [Device] {
        static COPIES: LazyLock<Vec<Device>> = LazyLock::new(|| {
            let names = |device: &Device| PRODUCTS.iter().find(|row| row.0 == device.name).map_or("", |row| row.1);
            let copies = |device: &'static Device| {
                names(device).split_whitespace().map(|product| Device { product: Some(product), ..device.clone() })
            };
            Device::all().iter().flat_map(copies).collect()
        });
        &COPIES
    }

    /// That of its product, or of its first one, as drivers and binaries pack it.
    pub fn ip_version(&self) -> u32 {
        let names = Self::products().iter().filter(|product| product.name == self.name).map(Self::product_name);
        let mut from_own = names.skip_while(|&name| self.product.is_some_and(|own| own != name));
        let version = from_own.find(|name| name.contains('.')).expect("each product is followed by its version");
        version.split('.').zip([22, 14, 0]).map(|(number, shift)| number.parse::<u32>().unwrap_or(0) << shift).sum()
    }

    /// The device whose products have the IP version `architecture.release`, in any revision.
    pub fn by_ip_version(architecture: u32, release: u32) -> Option<&'static Device> {
        let prefix = format!("{architecture}.{release}.");
        Self::products().iter().find(|product| product.product_name().starts_with(&prefix))
    }
}
