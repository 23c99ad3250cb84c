package outline

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// claims are the changes to a function's text by which its stub claims memory.
type claims struct {
	edits    []edit
	entries  []edit                 // those for the literals that do not share their caller's data
	exits    map[*exit]string       // what precedes the statements of each
	admitted map[*ast.CallExpr]bool // the calls of sharing literals after which no memory is touched unclaimed
	sites    int                    // how many allocations are recycled
	stuck    bool                   // some code has no place for its claim, so all is claimed after every loop
}

// A claimer places the claims in the body of the function, or of a literal with kernel loops.
type claimer struct {
	*hostCode
	results *types.Tuple
	owner   ast.Node // the function, or the nearest literal that has data of its own on the device
}

func (h *hostCode) placeClaims() {
	h.claims = claims{exits: map[*exit]string{}, admitted: map[*ast.CallExpr]bool{}}
	claimer{h, h.signature().Results(), h.decl}.statements(h.decl.Body.List)
	literals := h.kernelLiterals()
	for _, literal := range literals {
		c := claimer{h, h.info.TypeOf(literal).(*types.Signature).Results(), h.decl}
		for _, outer := range literals {
			if !h.sharing[outer] && within(literal.Pos(), outer) {
				c.owner = outer
			}
		}
		if call := h.name("call"); !h.sharing[literal] {
			h.entries = append(h.entries, opening(literal.Body, call+" := "+call+".Enter()\ndefer "+call+".Leave()"))
		}
		c.statements(literal.Body.List)
	}
}

// opening puts statements at the start of a block.
func opening(block *ast.BlockStmt, text string) edit { return insert(block.Lbrace+1, text+";") }

// following puts a statement after s.
func following(s ast.Stmt, text string) edit { return insert(s.End(), "\n"+text) }

// asStatements is calls, for before the code at pos.
func asStatements(pos token.Pos, calls []string) string {
	if calls == nil {
		return ""
	}
	return at(pos, strings.Join(calls, "\n")) + "\n"
}

// A gap is where statements may be put that run just before another.
type gap struct {
	pos    token.Pos // invalid if there is none
	braces bool      // they need a block, together with the statement, which follows an else
}

// before puts the claims for some effects in the gap before s.
func (c claimer) before(s ast.Stmt, g gap, e *effects) {
	switch text := asStatements(s.Pos(), c.calls(e, s.Pos())); {
	case text == "":
	case !g.pos.IsValid():
		c.stuck = true
	case g.braces:
		c.edits = append(c.edits, insert(g.pos, "{\n"+text), insert(s.End(), "\n}"))
	default:
		c.edits = append(c.edits, insert(g.pos, text))
	}
}

func (c claimer) calls(e *effects, pos token.Pos) []string {
	for _, call := range e.launches {
		c.admitted[call] = e.accesses == nil && !e.opaque && within(c.literalOf(call.Fun).Pos(), c.owner)
	}
	return e.claim(pos)
}

// effectsOf is those of some code, in which the variables declared in extent are its own.
func (c claimer) effectsOf(extent ast.Node, code ...ast.Node) *effects {
	e := c.newEffects(extent, c.results)
	for _, n := range code {
		e.walk(n)
	}
	return e
}

func (c claimer) statements(list []ast.Stmt) {
	for _, s := range list {
		c.statement(s, gap{pos: s.Pos()})
	}
}

func (c claimer) statement(s ast.Stmt, g gap) {
	switch s := s.(type) {
	case *ast.LabeledStmt:
		c.labeled(s, g)
	case *ast.BlockStmt:
		c.statements(s.List)
	case *ast.IfStmt:
		c.before(s, g, c.effectsOf(s, s.Init, s.Cond))
		if c.statements(s.Body.List); s.Else != nil {
			c.statement(s.Else, gap{s.Else.Pos(), true})
		}
	case *ast.SwitchStmt:
		c.choice(s, g, s.Body, s.Init, s.Tag)
	case *ast.TypeSwitchStmt:
		c.choice(s, g, s.Body, s.Init, s.Assign)
	case *ast.SelectStmt:
		c.selection(s, g)
	case *ast.ForStmt, *ast.RangeStmt:
		c.loop(s, g)
	case *ast.DeferStmt:
		e := c.effectsOf(s)
		e.operands(s.Call)
		c.before(s, g, e)
		c.edits = append(c.edits, following(s, "defer "+c.claimAll()))
	default:
		c.simple(s, g)
	}
}

// labeled finds the gap: a goto must pass through it, and a break or continue needs its label left on the statement.
func (c claimer) labeled(s *ast.LabeledStmt, g gap) {
	if c.isGotoTarget(s) {
		g.pos = s.Stmt.Pos()
		for n := range ast.Preorder(s.Stmt) {
			if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok != token.GOTO && hasLabel(jump) && jump.Label.Name == s.Label.Name && c.kernelAt(s.Stmt) == nil {
				g.pos = token.NoPos
			}
		}
	}
	c.statement(s.Stmt, g)
}

func (c claimer) choice(s ast.Stmt, g gap, body *ast.BlockStmt, header ...ast.Node) {
	for _, clause := range body.List {
		for _, x := range clause.(*ast.CaseClause).List {
			header = append(header, x)
		}
	}
	c.before(s, g, c.effectsOf(s, header...))
	for _, clause := range body.List {
		c.statements(clause.(*ast.CaseClause).Body)
	}
}

// selection claims all, but if it only polls contexts, not until one is done: nobody can tell that a closed channel was looked at.
func (c claimer) selection(s *ast.SelectStmt, g gap) {
	e := c.effectsOf(s)
	var polls []*ast.CommClause
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CommClause)
		if done := c.awaitedContext(clause.Comm); done != nil {
			e.walk(done)
			polls = append(polls, clause)
		} else {
			e.walk(clause.Comm)
		}
	}
	c.before(s, g, e)
	for _, clause := range polls {
		c.edits = append(c.edits, insert(clause.Colon+1, c.claimAll()+";"))
	}
	for _, clause := range s.Body.List {
		c.statements(clause.(*ast.CommClause).Body)
	}
}

// awaitedContext is the call in the statement <-ctx.Done(), or nil for any other.
func (c claimer) awaitedContext(s ast.Stmt) ast.Expr {
	if s, ok := s.(*ast.ExprStmt); ok {
		if call, ok := operandOf(s.X).(*ast.CallExpr); ok && fullName(c.info, call) == "(context.Context).Done" {
			return call
		}
	}
	return nil
}

// simple claims for a statement that holds no others.
func (c claimer) simple(s ast.Stmt, g gap) {
	e := c.effectsOf(s)
	if call, name := c.bulkCall(s); call != nil {
		e.operands(call)
		c.before(s, g, e)
		c.edits = append(c.edits, edit{call.Pos(), call.Lparen + 1, at(call.Pos(), c.runtime()+"."+name+"("+c.name("call")+", ")})
		return
	}
	e.last = s
	e.walk(s)
	c.before(s, g, e)
	c.announce(s)
}

// bulkCall is s if that clears a slice or copies one, with the runtime's function that does so without fetching what it overwrites.
func (c claimer) bulkCall(s ast.Stmt) (*ast.CallExpr, string) {
	isOdd := func(arg ast.Expr) bool {
		return len(underlyingTypes(c.info.TypeOf(arg))) > 1 || !is[*types.Slice](c.info.TypeOf(arg))
	}
	if s, ok := s.(*ast.ExprStmt); ok {
		if call, ok := s.X.(*ast.CallExpr); ok && !slices.ContainsFunc(call.Args, isOdd) {
			if name := map[string]string{"clear": "Clear", "copy": "Copy"}[builtin(c.info, call)]; name != "" {
				return call, name
			}
		}
	}
	return nil, ""
}
