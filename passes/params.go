package passes

import (
	"cmp"
	"slices"

	"github.com/gokernel/gokernel/ir"
	"github.com/gokernel/gokernel/runtime/plan"
)

// maxParams stays within the 1,024 bytes of arguments that OpenCL promises.
const maxParams = 96

// launchParams describes the parameters that are not the loop's inputs.
var launchParams = map[plan.ParamKind]struct {
	name string
	typ  ir.Type
}{
	plan.AxisStart: {"start", ir.I64}, plan.AxisStep: {"step", ir.I64}, plan.AxisCount: {"count", ir.I64},
	plan.RangeLo: {"lo", ir.I64}, plan.RangeHi: {"hi", ir.I64}, plan.RangeWalk: {"walk", ir.I64},
	plan.StatusAddr: {"status", ir.Ptr}, plan.FrameAddr: {"frames", ir.Ptr}, plan.SpillAddr: {"spilled", ir.Ptr},
	plan.PartialsIn: {"partials", ir.Ptr}, plan.PartialsOut: {"results", ir.Ptr},
}

func (u *unit) launchParam(b *ir.Builder, kind plan.ParamKind, index int) *ir.Value {
	v := b.EmitAux(ir.Input, launchParams[kind].typ, u.source(kind, index))
	v.Name = launchParams[kind].name
	return v
}

// bindParameters turns each kernel's Inputs into its parameters, which are all 64 bits wide.
func bindParameters(u *unit) {
	for _, k := range u.kernels {
		inputs := slices.DeleteFunc(slices.Collect(k.Values()), func(v *ir.Value) bool { return v.Op != ir.Input })
		// Those of the launch come first: only the loop's own may spill.
		slices.SortStableFunc(inputs, func(x, y *ir.Value) int {
			p, q := x.Source().Param, y.Source().Param
			return cmp.Or(cmp.Compare(q.Kind, p.Kind), cmp.Compare(p.Index, q.Index))
		})
		atEntry(k.Func, func(b *ir.Builder) {
			bound := map[*ir.Source]*ir.Value{}
			for _, v := range inputs {
				source := v.Source()
				if bound[source] == nil {
					bound[source] = fromWord(b, u.receive(b, k, v), v.Type)
				}
				v.Replace(bound[source])
			}
		})
		k.Sweep()
	}
}

// receive adds the parameter that carries an Input.
func (u *unit) receive(b *ir.Builder, k kernel, v *ir.Value) *ir.Value {
	param, word := v.Source().Param, ir.I64
	if v.Type == ir.Ptr {
		word = ir.Ptr
		if param.Kind == plan.InputValue {
			param = plan.Param{Kind: plan.RegionAddr, Index: u.regionOf[param.Index]}
		}
	}
	if len(k.Params) < maxParams {
		k.plan.Params = append(k.plan.Params, param)
		return k.NewParam(word, v.Name)
	}
	if len(k.plan.Spilled) == 0 {
		k.plan.Params = append(k.plan.Params, plan.Param{Kind: plan.SpillAddr})
		k.NewParam(ir.Ptr, launchParams[plan.SpillAddr].name)
	}
	k.plan.Spilled = append(k.plan.Spilled, param)
	return b.Emit(ir.Load, word, b.Offset(k.Params[maxParams], int64(len(k.plan.Spilled)-1)*word.Size()))
}

func fromWord(b *ir.Builder, word *ir.Value, t ir.Type) *ir.Value {
	switch t {
	case ir.Ptr:
		return word
	case ir.Bool:
		return b.Op(ir.Ne, word, b.Long(0))
	}
	return reinterpret(b, b.Resize(word, ir.IntOfSize(t.Size()), false), t)
}
