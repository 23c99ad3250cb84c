package ir

// Derivations are the operands from which the pointer v is made, if it is not an origin.
func (v *Value) Derivations() []*Value {
	switch v.Op {
	case Offset, FuncEnv:
		return v.Args[:1]
	case Select, MakeFunc:
		return v.Args[1:]
	case Phi:
		return v.Args
	}
	return nil
}

// Origins lists the values, other than constants, from which the pointer p may be derived within its function.
func Origins(p *Value) []*Value {
	var found []*Value
	seen := map[*Value]bool{}
	for work := []*Value{p}; len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[v] || v.Op == Const {
			continue
		}
		seen[v] = true
		if from := v.Derivations(); from != nil {
			work = append(work, from...)
		} else {
			found = append(found, v)
		}
	}
	return found
}
