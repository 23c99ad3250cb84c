package lower

import (
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/gokernel/gokernel/ir"
)

// teamPrefix, a verb and an underscore start the name of a function by which a probe describes an inner loop.
const teamPrefix = "gokernelTeam"

func (f *function) describeInnerLoop(call *ssa.Call, name string) value {
	switch verb, _, _ := strings.Cut(strings.TrimPrefix(name, teamPrefix), "_"); verb {
	case "Together":
		return value{f.Emit(ir.Together, ir.Bool)}
	case "Claim":
		return value{f.Emit(ir.Claim, ir.I64, f.operands(call.Call.Args)...)}
	case "Turn":
		f.Emit(ir.Turn, ir.Void, f.operands(call.Call.Args)...)
		return nil
	}
	return value{f.local(elemOf(call.Type()), "strands").ptr}
}
