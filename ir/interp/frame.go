package interp

import "github.com/gokernel/gokernel/ir"

const (
	maxDepth    = 10_000
	vectorBytes = 16
)

// A frame is one execution of a function.
type frame struct {
	*Machine
	depth          int
	values         []int64 // by ID
	tuples         map[*ir.Value][]int64
	private, group memory
}

func (m *Machine) call(f *ir.Func, args []int64, depth int) ([]int64, error) {
	switch {
	case len(f.Blocks) == 0:
		return nil, faultf("%s has no body", f.Name)
	case len(args) != len(f.Params):
		return nil, faultf("%s takes %d arguments, not %d", f.Name, len(f.Params), len(args))
	case depth > maxDepth:
		return nil, faultf("calls nest too deeply in %s", f.Name)
	}
	fr := &frame{
		Machine: m, depth: depth,
		values: make([]int64, f.NumValues), tuples: map[*ir.Value][]int64{},
		private: newBlock(f.PrivateBytes), group: newBlock(f.GroupBytes),
	}
	for i, p := range f.Params {
		fr.values[p.ID] = p.Type.Wrap(args[i])
	}
	return fr.run(f.Entry())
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
	case ir.Check:
		if args[0] == 0 {
			return panicAt(v, args[1], args[2])
		}
	case ir.Refuse:
		return faultf("refused: %s", v.Aux)
	case ir.Store:
		fr.space(v).store(v.Args[1].Type, args[0], args[1])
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
	case ir.AtomicMinU:
		old := fr.Load(ir.I64, args[0])
		fr.Store(ir.I64, args[0], int64(min(uint64(old), uint64(args[1]))))
		return old
	case ir.LaneID:
		return fr.Thread.LaneID[v.Int]
	case ir.LaneCount:
		return fr.Thread.LaneCount[v.Int]
	case ir.GroupID:
		return fr.Thread.GroupID[v.Int]
	case ir.GroupCount:
		return fr.Thread.GroupCount[v.Int]
	}
	return compute(v, args)
}

func (fr *frame) space(v *ir.Value) *memory {
	switch v.Space {
	case ir.Private:
		return &fr.private
	case ir.Group:
		return &fr.group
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

func panicAt(v *ir.Value, x, y int64) *Panic {
	return &Panic{Failure: v.Aux.(*ir.Failure), X: x, Y: y, Pos: v.Pos}
}

func compute(v *ir.Value, args []int64) int64 {
	bits, ok := ir.Eval(v.Op, v.Type, v.Args[0].Type, args...)
	if !ok {
		panic(faultf("%s of %v is undefined", v.Op, args))
	}
	return bits
}
