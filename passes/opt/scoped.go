package opt

// A scopedMap is a map that can go back to an earlier state, as a walk of the dominator tree does.
type scopedMap[K comparable, V any] struct {
	current map[K]V
	undo    []binding[K, V]
}

type binding[K, V any] struct {
	key   K
	value V
}

// get is the zero V for a key that is not set.
func (m *scopedMap[K, V]) get(key K) V { return m.current[key] }

func (m *scopedMap[K, V]) set(key K, value V) {
	if m.current == nil {
		m.current = map[K]V{}
	}
	m.undo = append(m.undo, binding[K, V]{key, m.current[key]})
	m.current[key] = value
}

// scope returns a function that undoes every set made in the meantime.
func (m *scopedMap[K, V]) scope() func() {
	mark := len(m.undo)
	return func() {
		for len(m.undo) > mark {
			last := m.undo[len(m.undo)-1]
			m.current[last.key], m.undo = last.value, m.undo[:len(m.undo)-1]
		}
	}
}
