package interp

import (
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/marshal"
	"github.com/gokernel/gokernel/runtime/plan"
)

const (
	maxDepth    = 50_000
	maxAlloc    = 1 << 30
	stateBytes  = 1 << 10
	vectorBytes = 16
)

// A frame is one execution of a function.
type frame struct {
	*Machine
	depth          int
	values         []int64 // by ID
	tuples         map[*ir.Value][]int64
	private, group memory
	dynamic        memory
}

func (m *Machine) call(f *ir.Func, args []int64, depth int) ([]int64, error) {
	switch {
	case len(f.Blocks) == 0 && f.Dispatch == nil:
		return nil, faultf("%s has no body", f.Name)
	case len(args) != len(f.Params):
		return nil, faultf("%s takes %d arguments, not %d", f.Name, len(f.Params), len(args))
	case depth > maxDepth:
		return nil, faultf("calls nest too deeply in %s", f.Name)
	case len(f.Blocks) == 0:
		return m.dispatch(f, args, depth)
	}
	fr := &frame{
		Machine: m, depth: depth,
		values: make([]int64, f.NumValues), tuples: map[*ir.Value][]int64{},
		private: newBlock(f.PrivateBytes), group: newBlock(f.GroupBytes), dynamic: newBlock(m.DynamicBytes),
	}
	for i, p := range f.Params {
		fr.values[p.ID] = p.Type.Wrap(args[i])
	}
	return fr.run(f.Entry())
}

func (m *Machine) dispatch(f *ir.Func, args []int64, depth int) ([]int64, error) {
	chosen := f.Dispatch.Default
	if i := slices.IndexFunc(f.Dispatch.Cases, func(c ir.Case) bool { return c.Number == args[0] }); i >= 0 {
		chosen = f.Dispatch.Cases[i].Func
	}
	if chosen == nil {
		return nil, faultf("%s has no case for %d", f.Name, args[0])
	}
	return m.call(chosen, args, depth+1)
}

func (fr *frame) run(b *ir.Block) ([]int64, error) {
	for {
		if fr.steps += len(b.Values); fr.steps > fr.MaxSteps {
			return nil, ErrSteps
		}
		for _, v := range b.Values[len(b.Phis()) : len(b.Values)-1] {
			if err := fr.execute(v, fr.get(v.Args)); err != nil {
				return nil, err
			}
		}
		end := b.End()
		args := fr.get(end.Args)
		switch {
		case end.Op == ir.Return:
			return args, nil
		case end.Op == ir.Panic:
			return nil, panicAt(end, args[0], args[1])
		case end.Op == ir.Raise:
			return nil, fr.raise(end, plan.Status(args[0]), args[1], args[2])
		case end.Op == ir.Branch && args[0] == 0:
			b = fr.follow(b, b.Succs[1])
		default:
			b = fr.follow(b, b.Succs[0])
		}
	}
}

// follow takes an edge. All phis read their operands before any of them changes.
func (fr *frame) follow(from, to *ir.Block) *ir.Block {
	phis, edge := to.Phis(), to.PredIndex(from)
	sources := make([]*ir.Value, len(phis))
	for i, phi := range phis {
		sources[i] = phi.Args[edge]
	}
	for i, bits := range fr.get(sources) {
		fr.values[phis[i].ID] = bits
	}
	return to
}

func (fr *frame) get(values []*ir.Value) []int64 {
	bits := make([]int64, len(values))
	for i, v := range values {
		if bits[i] = fr.values[v.ID]; v.Op == ir.Const {
			bits[i] = v.Int
		}
	}
	return bits
}

func (fr *frame) execute(v *ir.Value, args []int64) (err error) {
	switch v.Op {
	case ir.Call:
		fr.tuples[v], err = fr.call(v.Callee(), args, fr.depth+1)
	case ir.Try:
		_, err = fr.call(v.Callee(), args, fr.depth+1)
		fr.tuples[v], err = fr.try(err)
	case ir.Alloc:
		if uint64(args[0]) > maxAlloc {
			return &Panic{Failure: &ir.Failure{Kind: plan.OutOfHeap}, Pos: v.Pos}
		}
		fr.values[v.ID] = fr.fresh(args[0])
	case ir.Check:
		if args[0] == 0 {
			return panicAt(v, args[1], args[2])
		}
	case ir.Refuse:
		return faultf("refused: %s", v.Aux)
	case ir.Store:
		fr.space(v).store(v.Args[1].Type, args[0], args[1])
	case ir.Accumulate:
		fr.space(v).accumulate(v.Operator(), v.Args[1].Type, args[0], args[1])
	case ir.LoadVec:
		fr.tuples[v] = fr.loadVector(args[0], v.Int)
	case ir.StoreVec:
		fr.storeVector(args[0], args[1:])
	case ir.Observe, ir.Barrier:
	default:
		fr.values[v.ID] = fr.scalar(v, args)
	}
	return err
}

func (fr *frame) scalar(v *ir.Value, args []int64) int64 {
	switch v.Op {
	case ir.Extract:
		return fr.tuples[v.Args[0]][v.Int]
	case ir.Veil:
		return args[0]
	case ir.Unseen:
		return 0
	case ir.Addr:
		return fr.address(v.Var())
	case ir.Local:
		return fr.local(v.Var())
	case ir.Input:
		bits, ok := fr.Inputs[v.Source().Param]
		if !ok {
			panic(faultf("input %+v is not set", v.Source().Param))
		}
		return v.Type.Wrap(bits)
	case ir.Load:
		return fr.space(v).load(v.Type, args[0])
	case ir.Distance:
		return args[0] - args[1]
	case ir.MakeFunc:
		return args[0]<<marshal.FuncShift + args[1]
	case ir.FuncCode:
		return int64(uint64(args[0]) >> marshal.FuncShift)
	case ir.FuncEnv:
		return args[0] & (1<<marshal.FuncShift - 1)
	case ir.Thread:
		return fr.State
	case ir.StackRoom:
		if fr.depth < fr.StackDepth {
			return 1
		}
		return 0
	case ir.LaneID:
		return fr.Thread.LaneID[v.Int]
	case ir.LaneCount:
		return fr.Thread.LaneCount[v.Int]
	case ir.GroupID:
		return fr.Thread.GroupID[v.Int]
	case ir.GroupCount:
		return fr.Thread.GroupCount[v.Int]
	}
	if v.Op.Is(ir.Atomic) {
		return fr.atomic(v, args[0], args[1:])
	}
	return compute(v, args)
}

// updates gives the operation by which an atomic one combines the word with its operand.
var updates = map[ir.Op]ir.Op{ir.AtomicMinU: ir.MinU, ir.AtomicAdd: ir.Add, ir.AtomicAnd: ir.And, ir.AtomicOr: ir.Or}

func (fr *frame) atomic(v *ir.Value, addr int64, operands []int64) int64 {
	old := fr.space(v).load(v.Type, addr)
	word := old
	switch update, ok := updates[v.Op]; {
	case ok:
		word, _ = ir.Eval(update, v.Type, v.Type, old, operands[0])
	case v.Op == ir.AtomicSwap:
		word = operands[0]
	case v.Op == ir.AtomicCAS && old == operands[0]:
		word = operands[1]
	}
	fr.space(v).store(v.Type, addr, word)
	return old
}

func (fr *frame) space(v *ir.Value) *memory {
	switch v.Space {
	case ir.Private:
		return &fr.private
	case ir.Group:
		return &fr.group
	case ir.Dynamic:
		return &fr.dynamic
	}
	return &fr.global
}

func (fr *frame) loadVector(addr, count int64) []int64 {
	fr.global.aligned(addr, vectorBytes)
	t, parts := ir.IntOfSize(vectorBytes/count), make([]int64, count)
	for i := range count {
		parts[i] = fr.Load(t, addr+i*t.Size())
	}
	return parts
}

func (fr *frame) storeVector(addr int64, parts []int64) {
	fr.global.aligned(addr, vectorBytes)
	t := ir.IntOfSize(vectorBytes / int64(len(parts)))
	for i, bits := range parts {
		fr.Store(t, addr+int64(i)*t.Size(), bits)
	}
}

func compute(v *ir.Value, args []int64) int64 {
	bits, ok := ir.Eval(v.Op, v.Type, v.Args[0].Type, args...)
	if !ok {
		panic(faultf("%s of %v is undefined", v.Op, args))
	}
	return bits
}
