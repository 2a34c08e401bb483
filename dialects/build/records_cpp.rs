//! C functions that build and read each record attribute, by its number, as an array of integers.

use heck::ToUpperCamelCase;

use crate::model::Model;

pub fn generate(model: &Model) -> String {
    let (mut build, mut read) = (String::new(), String::new());
    for (number, record) in model.records.iter().enumerate() {
        let class = &record.cpp_class;
        let (mut arguments, mut stores) = (String::new(), String::new());
        for (index, field) in record.fields.iter().enumerate() {
            arguments += &format!(", {}(fields[{index}])", field.cpp_type);
            stores += &format!("fields[{index}] = uint64_t(record.get{}()); ", field.name.to_upper_camel_case());
        }
        build += &format!("  case {number}: return wrap({class}::get(unwrap(context){arguments}));\n");
        read += &format!(
            "  case {number}: if (auto record = llvm::dyn_cast<{class}>(unwrap(attribute))) {{ {stores}return true; }} break;\n"
        );
    }
    format!(
        "extern \"C\" MlirAttribute genxRecordGet(MlirContext context, uint32_t number, const uint64_t *fields) {{
  switch (number) {{\n{build}  }}
  return {{}};
}}
extern \"C\" bool genxRecordRead(MlirAttribute attribute, uint32_t number, uint64_t *fields) {{
  switch (number) {{\n{read}  }}
  return false;
}}\n"
    )
}
