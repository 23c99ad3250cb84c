package lower

import "golang.org/x/tools/go/ssa"

type formatState struct{}

func formatHooks() map[string]hook { return nil }

func (f *function) print(v *ssa.Call, newline bool) value { return f.refuseValue(v, prints) }
