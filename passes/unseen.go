package passes

import "github.com/gokernel/gokernel/ir"

// dropUnseen cuts off the paths through code that only the CPU has, now that the plan allows for them.
func dropUnseen(u *unit) {
	simplifyAfter(func(f *ir.Func) (found bool) {
		for v := range f.Values() {
			if v.Op == ir.Unseen {
				v.Replace(f.Const(v.Type, 0))
				found = true
			}
		}
		f.Sweep()
		return found
	})(u)
}
