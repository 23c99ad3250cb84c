package outline

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// BinPrefix starts the names of the generic functions that stand for the updates of
// histograms in a probe. gokernelBinAdd_F(p, term) means *p = *p + term, in any order.
const BinPrefix = "gokernelBin"

// A deposit writes the statements that join term to a bin of h. The bin is given by its address, or for a map by its key.
type deposit func(h *histogram, bin, term string) string

// A binding is a variable that a rendered update declares, and the user's text that gives its value.
type binding struct {
	name          string
	before, after string
	source        ast.Node // nil if before is all
}

// binEdits turn each statement that updates histograms into one that evaluates
// the bins and the terms, in the user's order, and then deposits them.
func (r rendering) binEdits(deposit deposit) (edits []edit) {
	done := map[ast.Stmt]bool{}
	for _, h := range r.histograms {
		for _, u := range h.updates {
			if !done[u.stmt] {
				done[u.stmt] = true
				edits = append(edits, r.depositStatement(u.stmt, deposit)...)
			}
			if u.form == extreme {
				edits = append(edits, r.passComparison(h, u)...)
			} else if len(u.uses) > 1 && isLogical(u.token) {
				edits = append(edits, replace(u.uses[1], r.neutral(u)))
			}
		}
	}
	return append(edits, r.keepMaps()...)
}

func (r rendering) depositStatement(s ast.Stmt, deposit deposit) []edit {
	var bins, terms []binding
	var deposits strings.Builder
	listed, targets := false, r.assignees(s)
	for n, target := range targets {
		h := r.histogramOf(target)
		u := h.updateOf(target)
		bin := r.binOf(u, numbered("bin", n))
		term := r.name(numbered("term", len(terms)))
		for i, o := range r.operands(u) {
			b := binding{name: r.name(numbered("term", len(terms))), before: "(" + r.typeName(h.typ) + ")(", after: ")", source: o.expr}
			if o.expr == nil {
				b.before, b.after, b.source = b.before+"1)", "", nil
			}
			if o.inverse != "" {
				fmt.Fprintf(&deposits, "%s = %s%[1]s\n", b.name, o.inverse)
			}
			if terms = append(terms, b); i > 0 {
				deposits.WriteString(r.join(h, term, b.name) + "\n")
			}
		}
		bins, listed = append(bins, bin), isListed(u.stack[len(u.stack)-1])
		deposits.WriteString(r.unlessOverwritten(targets, n, deposit(h, bin.name, term)) + "\n")
	}
	if listed {
		return declare(s, "{\n", append(bins, terms...), "\n"+deposits.String()+"}")
	}
	return declare(s, "func() {\n", append(bins, terms...), "\n"+deposits.String()+"}()")
}

// unlessOverwritten skips the deposit for target n of a statement if a later target is the same bin.
// The plain statement reads all its bins before it assigns any, so only the last update of each counts.
func (r rendering) unlessOverwritten(targets []ast.Expr, n int, deposit string) string {
	h := r.histogramOf(targets[n])
	var tests []string
	for later := n + 1; later < len(targets); later++ {
		g, bin, rival := r.histogramOf(targets[later]), r.name(numbered("bin", n)), r.name(numbered("bin", later))
		switch {
		case g != h && (r.mapOf(h.update) != nil || r.mapOf(g.update) != nil || g.binOperator() != h.binOperator()):
			// If these meet, the loop runs in order.
		case !h.updateOf(targets[n]).place.endsLike(g.updateOf(targets[later]).place):
		case types.Identical(h.typ, g.typ):
			tests = append(tests, bin+" != "+rival)
		case types.ConvertibleTo(types.NewPointer(g.typ), types.NewPointer(h.typ)):
			tests = append(tests, fmt.Sprintf("%s != (%s)(%s)", bin, r.binType(h), rival))
		case isTypeParam(h.typ) || isTypeParam(g.typ):
			tests = append(tests, fmt.Sprintf("interface{}(%s) != interface{}(%s)", bin, rival))
		}
	}
	if tests == nil {
		return deposit
	}
	return fmt.Sprintf("if %s {\n%s\n}", strings.Join(tests, " && "), deposit)
}

func numbered(name string, n int) string {
	if n == 0 {
		return name
	}
	return fmt.Sprint(name, n+1)
}

func (r rendering) binOf(u *update, name string) binding {
	if m := r.mapOf(u); m != nil {
		return binding{r.name(name), "(" + r.typeName(r.keyType(m)) + ")(", ")", ast.Unparen(u.target).(*ast.IndexExpr).Index}
	}
	return binding{r.name(name), "&", "", u.target}
}

// declare replaces s with a declaration of the bindings. It edits around their sources, so that edits inside those apply.
func declare(s ast.Node, opening string, bindings []binding, closing string) []edit {
	var names []string
	for _, b := range bindings {
		names = append(names, b.name)
	}
	return around(s, opening+strings.Join(names, ", ")+" := ", bindings, closing)
}

// around replaces n with a list of the bindings' values.
func around(n ast.Node, text string, values []binding, closing string) (edits []edit) {
	from := n.Pos()
	for i, b := range values {
		if i > 0 {
			text += ", "
		}
		if text += b.before; b.source != nil {
			edits = append(edits, edit{from, b.source.Pos(), anchor(n.Pos(), text)})
			from, text = b.source.End(), b.after
		}
	}
	return append(edits, edit{from, n.End(), anchor(n.Pos(), text+closing)})
}

// An operand is one of the values that an update joins to its target.
type operand struct {
	expr    ast.Expr // nil for the 1 of ++ and --
	inverse string   // the unary operator that makes a term of what is subtracted or cleared
}

var inverses = map[token.Token]string{token.SUB: "-", token.AND_NOT: "^"}

func (r rendering) operands(u *update) []operand {
	assign, ok := u.stmt.(*ast.AssignStmt)
	if !ok {
		return []operand{{inverse: inverses[arithmetic[u.stmt.(*ast.IncDecStmt).Tok]]}}
	}
	value := assign.Rhs[slices.Index(assign.Lhs, u.target)]
	if len(u.uses) == 1 || u.form == extreme || isLogical(u.token) {
		return []operand{{value, inverses[arithmetic[assign.Tok]]}}
	}
	return beside(u.uses[1], value)
}

// beside is the operands that a chain of one operator or selector has, other than use.
func beside(use, chain ast.Expr) (all []operand) {
	var parts []operand
	switch e := ast.Unparen(chain).(type) {
	case *ast.BinaryExpr:
		parts = []operand{{expr: e.X}, {e.Y, inverses[e.Op]}}
	case *ast.CallExpr:
		for _, arg := range e.Args {
			parts = append(parts, operand{expr: arg})
		}
	}
	for _, part := range parts {
		if !within(use.Pos(), part.expr) {
			all = append(all, part)
		} else if part.expr != use {
			all = append(all, beside(use, part.expr)...)
		}
	}
	return all
}

func isLogical(op token.Token) bool { return op == token.LAND || op == token.LOR }

// neutral is the constant that leaves the other operands of u's && or || to decide.
func (r rendering) neutral(u *update) string {
	if u.token == token.LAND {
		return r.types.truth(u.stmt.Pos())
	}
	return "!(" + r.types.truth(u.stmt.Pos()) + ")"
}

// passComparison makes the v > hi[k] of an extreme true without reading the bin. Both sides may still panic.
func (r rendering) passComparison(h *histogram, u *update) []edit {
	e, bin := u.comparison(), binding{before: "&", source: u.uses[1]}
	if m := r.mapOf(u); m != nil {
		bin = binding{source: ast.Unparen(u.uses[1]).(*ast.IndexExpr).Index}
	}
	sides := []binding{{source: other(u.uses[1], e.X, e.Y)}, bin}
	params := []string{r.typeName(h.typ), r.binType(h)}
	if u.uses[1] == e.X {
		slices.Reverse(sides)
		slices.Reverse(params)
	}
	body := at(token.NoPos, "") + "return " + r.types.truth(e.Pos()) // whose columns would otherwise run on into the speculated text
	return around(e, fmt.Sprintf("func(%s) %s { %s }(", strings.Join(params, ", "), r.typeName(types.Default(r.info.TypeOf(e))), body), sides, ")")
}

// join is the statement that joins term to total by h's operator.
func (r rendering) join(h *histogram, total, term string) string {
	switch {
	case h.form == extreme:
		return fmt.Sprintf("if %s %s %s {\n%[3]s = %[1]s\n}", term, h.token, total)
	case h.form == infix && !isLogical(h.token):
		return fmt.Sprintf("%s %s= %s", total, h.token, term)
	}
	return total + " = " + r.apply(&accumulator{update: h.update}, total, term)
}

// probeDeposit calls the function that stands for h's operator.
func (r rendering) probeDeposit(h *histogram, bin, term string) string {
	if h.mayTie() {
		return r.probeTies(term, r.binCall(h, bin, term))
	}
	return r.binCall(h, bin, term)
}

func (r rendering) binCall(h *histogram, bin, term string) string {
	call := func(function, bin string) string {
		// A fresh tag puts the call at the start of the user's statement, outside any speculated text.
		return fmt.Sprintf("%s%s(%s, %s)", function, at(token.NoPos, ""), bin, term)
	}
	if r.mapOf(h.update) == nil {
		return call(r.binFunc(h), bin)
	}
	own := r.name("own")
	return fmt.Sprintf("if %s, %s := %s; %[2]s {\n%[4]s\n}", own, r.name("ok"), call(r.tableName(h)+".Entry", bin), call(r.binFunc(h), "&"+own+".Value"))
}

func (f *function) binFunc(h *histogram) string {
	if h.mayTie() {
		return f.binFuncFor(testNames[h.token])
	}
	return f.binFuncFor(h.binOperator())
}

func (f *function) binFuncFor(verb string) string {
	return BinPrefix + verb + "_" + symbol(qualified(f.decl, f.decl.Name.Name))
}

// declareBinFuncs declares the functions that the probe's histograms call.
func (f *function) declareBinFuncs() string {
	var declarations []string
	for _, k := range f.kernels {
		for _, h := range k.histograms {
			declarations = append(declarations, fmt.Sprintf("func %s[T interface{}](*T, T) {}\n", f.binFunc(h)))
			if h.mayTie() {
				declarations = append(declarations, fmt.Sprintf("func %s[T interface{}](T) {}\n", f.signFunc()))
			}
		}
	}
	slices.Sort(declarations)
	return strings.Join(slices.Compact(declarations), "")
}
