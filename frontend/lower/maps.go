package lower

import "golang.org/x/tools/go/ssa"

func mapHooks() map[string]hook { return nil }

func (f *function) makeMap(v *ssa.MakeMap) value              { return f.refuseValue(v, usesMap) }
func (f *function) lookup(v *ssa.Lookup) value                { return f.refuseValue(v, usesMap) }
func (f *function) updateMap(v *ssa.MapUpdate)                { f.refuse(usesMap) }
func (f *function) mapBuiltin(v *ssa.Call, name string) value { return f.refuseValue(v, usesMap) }
func (f *function) startMapRange(v *ssa.Range) value          { return nil }
func (f *function) nextInMap(v *ssa.Next) value               { return f.refuseValue(v, usesMap) }
