//! Writes the page's side of the commands, beside the types that ts-rs writes.

use std::collections::BTreeSet;

use heck::ToLowerCamelCase;
use ts_rs::{Config, Dependency, TS, TypeVisitor};

pub struct Bindings {
    config: Config,
    imports: BTreeSet<String>,
    functions: String,
}

impl TypeVisitor for Bindings {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        self.imports.extend(Dependency::from_ty::<T>(&self.config).map(|declared| declared.ts_name));
    }
}

impl Bindings {
    fn new() -> Self {
        Self { config: Config::from_env(), imports: BTreeSet::new(), functions: String::new() }
    }

    /// The type as TypeScript spells it. What that needs is imported.
    pub fn name<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::visit_generics(self);
        T::name(&self.config)
    }

    /// `arguments` are names in Rust, each with its type in TypeScript.
    pub fn command<Output: TS + 'static>(&mut self, name: &str, docs: &[&str], arguments: &[(&str, String)]) {
        let output = Some(self.name::<Output>()).filter(|output| output != "null").unwrap_or_else(|| "void".to_owned());
        let (keys, parameters): (Vec<String>, Vec<String>) = arguments
            .iter()
            .map(|(key, kind)| (key.to_lower_camel_case(), format!("{}: {kind}", key.to_lower_camel_case())))
            .unzip();
        let sent = if keys.is_empty() { String::new() } else { format!(", {{ {} }}", keys.join(", ")) };
        if !docs.is_empty() {
            self.functions += &format!("  /**{} */\n", docs.concat());
        }
        let function = name.to_lower_camel_case();
        let parameters = parameters.join(", ");
        self.functions += &format!("  {function}: ({parameters}): Promise<{output}> => invoke('{name}'{sent}),\n");
    }

    fn module(&self) -> String {
        let imports: String =
            self.imports.iter().map(|name| format!("import type {{ {name} }} from './types/{name}';\n")).collect();
        format!(
            "// Every call into Rust. A call that fails rejects with a `Failure`.\n\
             // Generated from src-tauri/src/commands by scripts/test. Do not edit.\n\n\
             import {{ invoke }} from '@tauri-apps/api/core';\n{imports}\nexport const api = {{\n{}}};\n",
            self.functions
        )
    }
}

#[test]
fn export_bindings_of_the_commands() {
    let mut bindings = Bindings::new();
    super::MODULES.iter().for_each(|module| (module.describe)(&mut bindings));
    let module = bindings.module();
    assert!(module.contains("import type { Quote } from './types/Quote';"), "a type inside a list is not imported");
    assert!(module.contains("retry: (files: Array<number>): Promise<void> => invoke('retry', { files }),"));
    std::fs::write(bindings.config.out_dir().with_file_name("commands.ts"), module).unwrap();
}
