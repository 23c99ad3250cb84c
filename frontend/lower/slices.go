package lower

import "golang.org/x/tools/go/ssa"

type dataState struct{}

func dataHooks() map[string]hook { return nil }

func (f *function) makeSlice(v *ssa.MakeSlice) value { return f.refuseValue(v, makesSlice) }

// finishData runs when all of a loop has been translated.
func (l *Lowerer) finishData() {}
