package lower

import (
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/frontend/kinds"
	"github.com/gokernel/gokernel/ir"
)

// Devices have Go's amd64 layout, whatever the machine that generates.
var sizes = types.SizesFor("gc", "amd64")

var (
	boolType   = types.Typ[types.Bool]
	byteType   = types.Typ[types.Byte]
	intType    = types.Typ[types.Int]
	stringType = types.Typ[types.String]
	anyType    = types.Universe.Lookup("any").Type()
	errorType  = types.Universe.Lookup("error").Type()
)

func sizeOf(t types.Type) int64 { return sizes.Sizeof(types.Default(t)) }

// layouts interns what is known of types. It ignores struct tags, because
// conversions do: a word may be reached through types that differ in them.
type layouts struct {
	byType  map[types.Type]*ir.Layout
	bySize  map[int64][]typedLayout
	refs    map[ir.Ref]*ir.Ref
	spread  map[*ir.Layout][]leaf
	statics map[string][]types.Type
	table   func(mapType types.Type) types.Type // what a map points to
}

type typedLayout struct {
	essence types.Type
	layout  *ir.Layout
}

func newLayouts(table func(types.Type) types.Type) layouts {
	return layouts{
		byType:  map[types.Type]*ir.Layout{},
		bySize:  map[int64][]typedLayout{},
		refs:    map[ir.Ref]*ir.Ref{},
		spread:  map[*ir.Layout][]leaf{},
		statics: map[string][]types.Type{},
		table:   table,
	}
}

// Layout describes t. The Layout of a recursive type is cyclic.
func (l *layouts) Layout(t types.Type) *ir.Layout {
	t = types.Default(t)
	if known := l.byType[t]; known != nil {
		return known
	}
	size := sizeOf(t)
	for _, known := range l.bySize[size] {
		if types.IdenticalIgnoreTags(known.essence, essenceOf(t)) {
			l.byType[t] = known.layout
			return known.layout
		}
	}
	layout := &ir.Layout{Name: types.TypeString(t, (*types.Package).Name), Size: size, Kinds: kinds.Of(t)}
	l.bySize[size] = append(l.bySize[size], typedLayout{essenceOf(t), layout})
	layout.Slots = l.slots(t, 0, "")
	return layout
}

// essenceOf is what the types that share a Layout have in common. The host
// needs the very type of a map to make one, and of an interface to find its methods.
func essenceOf(t types.Type) types.Type {
	switch u := t.Underlying().(type) {
	case *types.Map:
		return t
	case *types.Interface:
		return either(u.NumMethods() > 0, t, anyType)
	}
	return t.Underlying()
}

// slots lists the pointers of a t that lies at offset, in the given field.
func (l *layouts) slots(t types.Type, offset int64, field string) []ir.Slot {
	if !hasPointers(t) {
		return nil
	}
	var slots []ir.Slot
	switch u := t.Underlying().(type) {
	case *types.Array:
		slots = append(slots, ir.Slot{Offset: offset, Count: u.Len(), Elem: l.Layout(u.Elem())})
	case *types.Struct:
		for _, m := range l.members(t) {
			slots = append(slots, l.slots(m.Type(), offset+m.offset, m.id)...)
		}
	default:
		for _, w := range l.words(t) {
			if w.typ == ir.Ptr { // an interface's slot is at its first word, like any other
				slots = append(slots, ir.Slot{Offset: offset, Ref: l.ref(w, field)})
			}
		}
	}
	return slots
}

// hasPointers does not ask a Layout, whose Slots may still be in the making.
func hasPointers(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return u.Len() > 0 && hasPointers(u.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(v *types.Var) bool { return hasPointers(v.Type()) })
	}
	return !is(t, types.IsBoolean|types.IsNumeric)
}

// A member is a field of a struct.
type member struct {
	*types.Var
	offset int64
	id     string // for Ref.Field; the same in all struct types that convert to each other
}

func (l *layouts) members(t types.Type) []member {
	fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
	if last := len(fields) - 1; isAtomicPointer(fields) { // its word is followed like any *T
		fields[last] = types.NewField(fields[last].Pos(), fields[last].Pkg(), "v", elemOf(fields[0].Type()), false)
	}
	owner := l.Layout(t).Name
	members := make([]member, len(fields))
	for i, offset := range sizes.Offsetsof(fields) {
		members[i] = member{fields[i], offset, owner + "." + fields[i].Name()}
	}
	return members
}

// isAtomicPointer reports whether these are the fields of a sync/atomic.Pointer[T], which start with a [0]*T.
func isAtomicPointer(fields []*types.Var) bool {
	if len(fields) == 0 || fields[0].Pkg() == nil || fields[0].Pkg().Path() != "sync/atomic" {
		return false
	}
	_, ok := fields[0].Type().(*types.Array)
	return ok
}

// ref describes w in a value that lies in the given field.
func (l *layouts) ref(w leaf, field string) *ir.Ref {
	key := w.ref
	if key.Field == "" {
		key.Field = field
	}
	if l.refs[key] == nil {
		l.refs[key] = &key
	}
	return l.refs[key]
}
