package outline

import (
	"fmt"
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

// A routeSpeller writes a route as Go, for the position of a claim.
type routeSpeller struct {
	*claim
	loops  string // the headers of those that go through the elements on the way
	loads  bool   // numbers that a device may have are loaded on the way
	failed bool   // a name means something else there
}

// extent spells a pointer to a place, or a slice of all that it may be.
func (s *routeSpeller) extent(place *route) string {
	switch {
	case place.op == toPointee:
		return s.spell(place.base)
	case place.op != toSomeElement:
		return "&" + s.spell(place)
	case is[*types.Array](place.base.typ):
		return s.extent(place.base)
	case len(place.args) == 0:
		return s.spell(place.base)
	}
	operands := []string{s.spell(place.base)}
	for _, index := range place.args {
		operands = append(operands, s.integer(index))
	}
	return fmt.Sprintf("%s.Between(%s)", s.runtime(), strings.Join(operands, ", "))
}

// spell gives a primary expression.
func (s *routeSpeller) spell(r *route) string {
	switch r.op {
	case toVariable:
		s.failed = s.failed || s.lookup(r.variable.Name(), s.pos) != r.variable.Var
		return r.variable.Name()
	case toField:
		if r.base.op == toPointee && !isTypeParam(r.base.base.typ) {
			return s.spell(r.base.base) + "." + r.name
		}
		return s.spell(r.base) + "." + r.name
	case toPointee:
		return "(*" + s.spell(r.base) + ")"
	case toElement:
		return s.spell(r.base) + "[" + s.number(r.args[0]) + "]"
	case toSomeElement:
		base := s.spell(r.base)
		index := s.name(fmt.Sprint("each", strings.Count(s.loops, "\n")+1))
		s.loops += fmt.Sprintf("for %s := range %s {\n", index, base)
		return base + "[" + index + "]"
	case ofAddress:
		return "(&" + s.spell(r.base) + ")"
	case ofSlice:
		bounds := s.number(r.args[0]) + ":" + s.number(r.args[1])
		if r.args[2] != nil {
			bounds += ":" + s.number(r.args[2])
		}
		return s.spell(r.base) + "[" + bounds + "]"
	case ofCapacity:
		return fmt.Sprintf("%s[:%s(%[1]s)]", s.spell(r.base), s.predeclared("cap"))
	}
	s.failed = true
	return ""
}

// number spells an integer, or nothing for nil, and claims what that loads.
func (s *routeSpeller) number(r *route) string {
	switch {
	case r == nil:
		return ""
	case r.op == ofLiteral:
		return strconv.FormatInt(r.number, 10)
	case r.op == ofBuiltin && r.name == "len":
		return s.predeclared(r.name) + "(" + s.spell(r.args[0]) + ")"
	case r.op == ofBuiltin:
		return s.predeclared(r.name) + "(" + s.number(r.args[0]) + ")"
	case r.op == ofOperator:
		return s.operand(r.args[0], r.precedence()) + " " + r.name + " " + s.operand(r.args[1], r.precedence()+1)
	case s.isInSharedMemory(r):
		s.loads, s.failed = true, !s.add(r, reading) || s.failed
	}
	return s.spell(r)
}

// integer is number, as an int.
func (s *routeSpeller) integer(r *route) string {
	if isInt(r.typ) {
		return s.number(r)
	}
	return s.predeclared("int") + "(" + s.number(r) + ")"
}

func (s *routeSpeller) operand(r *route, precedence int) string {
	if r.op == ofOperator && r.precedence() < precedence {
		return "(" + s.number(r) + ")"
	}
	return s.number(r)
}

func (r *route) precedence() int {
	if r.name == "+" || r.name == "-" {
		return token.ADD.Precedence()
	}
	return token.MUL.Precedence()
}

// isInSharedMemory reports whether r is behind a pointer or slice, or in a variable that a device may hold.
func (s *routeSpeller) isInSharedMemory(r *route) bool {
	for r.op == toField || r.isElement() && is[*types.Array](r.base.typ) {
		r = r.base
	}
	return r.op != toVariable || s.isShared(r.variable.Var)
}

func (s *routeSpeller) predeclared(name string) string {
	s.failed = s.failed || !s.isPredeclared(name, s.pos)
	return name
}
