package outline

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/runtime/plan"
)

// A claim is what a stub tells the runtime before some host code, at a position that decides what names mean.
type claim struct {
	*effects
	pos token.Pos

	extents       []claimed
	reads, writes plan.Kinds // of the accesses whose routes are lost
}

// claimed is a pointer or slice, inside the headers of the loops that it needs.
type claimed struct {
	use         hostUse
	loops, what string
	late        bool // finding it loads numbers, whose claims must be made first
}

// fuelPerAccess bounds the work on variables that are assigned to each other in many ways.
const fuelPerAccess = 500

// claim is the calls to make before the code, which all return true.
func (e *effects) claim(pos token.Pos) (calls []string) {
	c := &claim{effects: e, pos: pos}
	strayed := false // private memory may be used by a route that is lost
	for _, a := range e.accesses {
		if !c.byAddress(a) {
			strayed = strayed || a.private
			if a.use == reading {
				c.reads |= kindsOf(a.typ) & numberKinds
			} else {
				c.writes |= kindsOf(a.typ)
			}
		}
	}
	for _, v := range e.named {
		if strayed && !c.add(reachOf(v), writing) {
			e.stuck = true
		}
	}
	all := e.opaque || c.writes == plan.AllKinds || c.reads|c.writes != 0 && e.punned
	if statements := c.statements(all); statements != "" {
		calls = append(calls, fmt.Sprintf("%s.Claim(func(%s *%s.Host) {%s})", e.name("call"), e.name("host"), e.runtime(), statements))
	}
	if all {
		calls = append(calls, e.claimAll())
	}
	return calls
}

func (h *hostCode) claimAll() string { return h.name("call") + ".ClaimAll()" }

// reachOf is all the memory that a variable is or refers to.
func reachOf(v *types.Var) *route {
	switch r := variableRoute(v); {
	case is[*types.Slice](v.Type()):
		return r.capacity().element(elementOf(v.Type()), nil)
	case is[*types.Pointer](v.Type()):
		return r.pointee(elementOf(v.Type()))
	default:
		return r
	}
}

// byAddress claims the places of an access, and reports whether it knows them all.
func (c *claim) byAddress(a access) bool {
	c.fuel = fuelPerAccess
	places := a.places()
	if a.use == overwriting && (len(places) != 1 || places[0] == nil || !places[0].base.isExact()) {
		a.use = writing
	}
	return !slices.ContainsFunc(places, func(r *route) bool {
		if r != nil && (r.isNew() || c.opaque && !c.private[r.root().variable.Var]) {
			return false
		}
		return r == nil || !c.add(r, a.use)
	})
}

// add claims a place, after the numbers that it takes to find it. It reports whether the place can be spelt.
func (c *claim) add(place *route, use hostUse) bool {
	for r := place; r.op == toField || r.isElement(); r = r.base {
		if r.op == toSomeElement {
			place = r
		}
		if r.isElement() && !is[*types.Array](r.base.typ) {
			break
		}
	}
	s := &routeSpeller{claim: c}
	what := s.extent(place)
	if s.failed {
		return false
	}
	if use == appending && place.base.op == ofCapacity { // its length is not known
		use = writing
	}
	next := claimed{use, s.loops, what, s.loads}
	covers := func(x claimed) bool { return x.loops == s.loops && x.what == what && (x.use == use || use == reading) }
	if i := slices.Index(c.extents, claimed{reading, s.loops, what, s.loads}); i >= 0 {
		c.extents[i] = next
	} else if !slices.ContainsFunc(c.extents, covers) {
		c.extents = append(c.extents, next)
	}
	return true
}

// statements is the body of the literal that makes the claim.
func (c *claim) statements(all bool) string {
	host := c.name("host")
	var lines []string
	for i, x := range c.extents {
		if previous := c.extents[max(i-1, 0)]; i > 0 && previous.use == x.use && previous.loops+x.loops == "" && !x.late {
			lines[len(lines)-1] = strings.TrimSuffix(lines[len(lines)-1], ")") + ", " + x.what + ")"
		} else {
			lines = append(lines, fmt.Sprintf("%s%s.%s(%s)%s", x.loops, host, x.use, x.what, strings.Repeat("\n}", strings.Count(x.loops, "\n"))))
		}
	}
	if reads := c.reads &^ c.writes; reads != 0 && !all {
		lines = append(lines, fmt.Sprintf("%s.ReadsAny(%s)", host, c.kindNames(reads)))
	}
	if c.writes != 0 && !all {
		lines = append(lines, fmt.Sprintf("%s.WritesAny(%s)", host, c.kindNames(c.writes)))
	}
	const roomInLine = 64 // gofmt breaks a longer literal up, which would take a line directive for each statement
	if short := strings.Join(lines, "; "); len(short) <= roomInLine && !strings.Contains(short, "\n") {
		return short
	}
	return "\n" + strings.Join(lines, "\n") + "\n"
}

func (c *claim) kindNames(kinds plan.Kinds) string {
	var names []string
	for k := reflect.Bool; k <= reflect.UnsafePointer; k++ {
		if name := k.String(); kinds&(1<<k) != 0 {
			irregular := map[reflect.Kind]string{reflect.Pointer: "Pointer", reflect.UnsafePointer: "UnsafePointer"}
			names = append(names, c.importName("reflect", "reflect")+"."+cmp.Or(irregular[k], strings.ToUpper(name[:1])+name[1:]))
		}
	}
	return strings.Join(names, ", ")
}
