import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

/**
 * A built package's declarations, by name and without comments, so that moving or explaining one changes nothing.
 * Those without `export` are reached through the others, and are promised with them.
 */
export function declarationLines(folder: string): string[] {
  const path = join(folder, "dist", "index.d.ts");
  const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
  const print = (node: ts.Node) => printer.printNode(ts.EmitHint.Unspecified, node, file);

  const declarations = file.statements
    .filter((each) => !ts.isImportDeclaration(each) && !ts.isExportDeclaration(each))
    .map((each) => ({ name: nameOf(each), text: print(each).replace(/^declare /, "") }))
    .sort((a, b) => a.name.localeCompare(b.name, "en"));
  const own = new Set(declarations.map(({ name }) => name));
  const exported = new Set<string>();
  const passedOn = file.statements.filter(ts.isExportDeclaration).flatMap((statement) => {
    const { exportClause, moduleSpecifier } = statement;
    if (!exportClause || !ts.isNamedExports(exportClause)) return print(statement);
    return exportClause.elements.flatMap((each) => {
      if (moduleSpecifier) return `export { ${print(each)} } from ${print(moduleSpecifier)};`;
      if (each.propertyName || !own.has(each.name.text)) return `export { ${print(each)} };`;
      exported.add(each.name.text);
      return [];
    });
  });
  const lines = declarations.map(({ name, text }) => `${exported.has(name) ? "export " : ""}${compact(text)}`);
  return [...passedOn.sort(), ...lines];
}

function nameOf(statement: ts.Statement): string {
  const named = ts.isVariableStatement(statement) ? statement.declarationList.declarations[0] : statement;
  return ts.getNameOfDeclaration(named as ts.Declaration)?.getText() ?? "";
}

/** One line for each member, with what is nested in it. */
function compact(text: string): string {
  const line = text.replace(/\n */g, " ");
  if (line.length <= 100) return line;
  if (/^type \w+ = ".*";$/.test(line)) return line.replaceAll(" | ", "\n  | ");
  return text.replace(/\n {4}(?: +|(?=\}))/g, " ").replaceAll("\n    ", "\n  ");
}
