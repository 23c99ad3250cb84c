package lower

import "golang.org/x/tools/go/ssa"

type panicState struct{}

func panicHooks() map[string]hook { return nil }

func (f *function) bodyWithDefers()           { f.body() }
func (f *function) deferCall(v *ssa.Defer)    { f.refuse(defers) }
func (f *function) runDefers()                {}
func (f *function) recover(v *ssa.Call) value { return f.refuseValue(v, defers) }

// finishPanics runs each time that all which a loop has reached so far is translated. It reports whether it translated more.
func (l *Lowerer) finishPanics() bool { return false }

func (f *function) deferStack() value { return nil }
