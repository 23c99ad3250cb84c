package lower

import (
	"go/types"
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// callUnseen stands for a func or method that the compiler has not seen, and returns from the thunk.
// A device stops there. The CPU goes on, by the same plan, so the passes must not take what follows for unreachable.
func (f *function) callUnseen(params []types.Type, args []value) {
	number := args[0][0]
	f.check(&ir.Failure{Kind: plan.Unfit}, f.Emit(ir.Unseen, ir.Bool, slices.Clone(f.out.Params)...), number, f.Long(0))
	for i, t := range params {
		// It may call back, as an iterator does with the body of a loop.
		if sig, ok := t.Underlying().(*types.Signature); ok {
			f.while(func() *ir.Value { return f.Emit(ir.Unseen, ir.Bool) }, func() {
				f.callValue(sig, args[i], f.unseenValues(typesOf(sig.Params()))...)
			})
		}
	}
	var results value
	for _, t := range f.out.Results {
		results = append(results, f.Emit(ir.Unseen, t))
	}
	f.Return(results...)
}

func (f *function) unseenValues(list []types.Type) []value {
	values := make([]value, len(list))
	for i, t := range list {
		for _, w := range f.carriers(t) {
			values[i] = append(values[i], f.Emit(ir.Unseen, w.typ))
		}
	}
	return values
}
