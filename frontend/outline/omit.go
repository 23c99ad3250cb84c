package outline

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/ir"
)

// omissions are the edits that reduce the loop's body to the excerpt. An exit that it keeps becomes giveUp.
func (x *excerpt) omissions(giveUp string) (edits []edit) {
	for _, a := range x.all {
		keepsStatement := slices.ContainsFunc(x.all, func(other *action) bool { return other.Node == a.Node && x.kept[other] })
		switch out, isExit := a.Node.(*exit); {
		case isExit:
			text := ""
			for _, s := range out.stmts {
				text += x.standIn(s)
			}
			if x.kept[a] {
				text += giveUp
			}
			edits = append(edits, a.replacedBy(text))
		case x.kept[a]:
		case keepsStatement:
			edits = append(edits, replace(a.parts[0], "_"), replace(a.parts[1], "func() {\n"+x.standIn(a.parts...)+"}"))
		default:
			edits = append(edits, a.replacedBy(x.standIn(a.Node)))
		}
	}
	return edits
}

func (a *action) replacedBy(statements string) edit {
	if !a.isListed {
		statements = "{\n" + statements + "}"
	}
	return edit{a.Pos(), a.End(), statements}
}

// standIn uses the variables that omitted text uses, since Go lets none go unused.
func (x *excerpt) standIn(omitted ...ast.Node) (text string) {
	var used []*types.Var
	for _, n := range omitted {
		for id := range x.mentions(n) {
			if v := variable(x.info, id); v != nil && x.isPrivate(v) && x.declares(v) && !slices.Contains(used, v) {
				used, text = append(used, v), text+"_ = "+v.Name()+"\n"
			}
		}
	}
	return text
}

// declares reports whether the excerpt has the iteration's variable v.
func (x *excerpt) declares(v *types.Var) bool {
	return !within(v.Pos(), x.body) || slices.ContainsFunc(x.all, func(a *action) bool { return x.kept[a] && a.covers(v.Pos()) })
}

// spans is the excerpt's text. A nil excerpt has none.
func (x *excerpt) spans() (spans []ir.Span) {
	if x == nil {
		return nil
	}
	for _, a := range x.all {
		if !x.kept[a] {
			continue
		}
		for _, part := range a.parts {
			from := part.Pos()
			if loop, ok := a.Node.(*ast.RangeStmt); ok { // where it calls an iterator
				from = loop.Pos()
			}
			spans = append(spans, ir.Span{From: x.fset.Position(from), To: x.fset.Position(part.End())})
		}
	}
	return spans
}
