// Finds the rules and constants of some source files, and rewrites the files so that each can be switched off.
import { fileURLToPath } from "node:url";
import MagicString from "magic-string";
import ts from "typescript";

const RUNTIME = JSON.stringify(fileURLToPath(new URL("runtime.mjs", import.meta.url)));
const { AmpersandAmpersandToken: AND, BarBarToken: OR } = ts.SyntaxKind;

const bare = (node) => (ts.isParenthesizedExpression(node) ? bare(node.expression) : node);
const joinerOf = (node) => ts.isBinaryExpression(node) && [AND, OR].find((kind) => kind === node.operatorToken.kind);

function isNumberConstant(node, checker) {
  if (!ts.isVariableDeclaration(node) || !ts.isIdentifier(node.name) || !/^[A-Z][A-Z_\d]+$/.test(node.name.text))
    return false;
  return (checker.getTypeAtLocation(node.name).flags & ts.TypeFlags.NumberLike) !== 0;
}

/** The values that switch a condition off: true beside `&&`, false beside `||` or before a branch. */
function offValuesOf(node, checker) {
  const { parent } = node;
  const isBoolean = () => (checker.getTypeAtLocation(node).flags & ts.TypeFlags.BooleanLike) !== 0;
  // A test for null is the type checker's rule, and not the method's.
  if (!ts.isExpression(node) || /[!=]== (null|undefined)$/.test(bare(node).getText())) return [];
  const negated = ts.isPrefixUnaryExpression(node) && checker.getTypeAtLocation(node.operand);
  if (negated && (negated.flags & ts.TypeFlags.BooleanLike) === 0) return [];
  const joiner = joinerOf(parent);
  if (joiner) return joinerOf(bare(node)) !== joiner && isBoolean() ? [joiner === AND] : [];
  if (ts.isIfStatement(parent) && parent.expression === node)
    return joinerOf(node) !== OR && isBoolean() ? [false] : [];
  return [];
}

/** The switches, and the text of each file with calls to runtime.mjs. */
export function instrument(paths, compilerOptions) {
  const program = ts.createProgram(paths, compilerOptions);
  const checker = program.getTypeChecker();
  const switches = [];
  const add = (node, what, offValues) => {
    const file = node.getSourceFile();
    const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
    const site = switches.length;
    const path = file.fileName.split("/src/").at(-1);
    for (const off of offValues) switches.push({ site, off, line, name: `${path}: ${what} -> ${off}` });
    return site;
  };
  const sitesOfConstants = new Map();
  const constantSite = (node) => {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    const declaration =
      symbol && (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol).valueDeclaration;
    if (!declaration || declaration.name === node || !paths.includes(declaration.getSourceFile().fileName)) return;
    if (!isNumberConstant(declaration, checker)) return;
    if (!sitesOfConstants.has(declaration))
      sitesOfConstants.set(declaration, add(declaration, node.text, [0, Infinity]));
    return sitesOfConstants.get(declaration);
  };

  const texts = new Map();
  for (const path of paths) {
    const file = program.getSourceFile(path);
    const text = new MagicString(file.text);
    const wrap = (node, before, after) => text.appendRight(node.getStart(), before).prependLeft(node.getEnd(), after);
    const visit = (node, inFunction, inLoopHead) => {
      const offValues = inFunction && !inLoopHead ? offValuesOf(node, checker) : [];
      if (offValues.length > 0) {
        const site = add(node, bare(node).getText().replace(/\s+/g, " "), offValues);
        wrap(node, `ablation.rule(${site}, `, ")");
      }
      const site = inFunction ? constantSite(node) : undefined;
      if (site !== undefined) wrap(node, `ablation.constant(${site}, `, ")");
      const isLoop = ts.isIterationStatement(node, false);
      if (isLoop) wrap(node.statement, "{ ablation.step(); ", " }");
      ts.forEachChild(node, (child) =>
        visit(child, inFunction || ts.isFunctionLike(node), inLoopHead || (isLoop && child !== node.statement)),
      );
    };
    visit(file, false, false);
    texts.set(path, `import * as ablation from ${RUNTIME};${text}`);
  }
  return { switches, texts };
}
