package typename

import "unsafe"

type (
	Plain          int
	hidden         struct{}
	Alias          = Plain
	Pair[K, V any] struct{}
	Methods        interface {
		Z()
		a(Plain)
	}
	namesake string
)

func inGeneric[T any]() any {
	type own struct{ _ T }
	return []own{}
}

// samples is both run and type-checked.
func samples() []any {
	type local int
	return []any{
		byte(0), 'x', "", 1i, unsafe.Pointer(nil), Plain(0), Alias(0), hidden{}, local(0), namesake(""),
		&hidden{}, []error{}, [3][]any{}, map[Plain]*local{}, []Methods{},
		(chan<- int)(nil), (chan (<-chan Plain))(nil), (<-chan rune)(nil),
		func() {}, func(a, b int, c ...Plain) (d error) { return }, func() (int, func()) { return 0, nil },
		struct{}{}, struct {
			X, y, _ Plain `a:"b"`
		}{}, struct {
			Plain
			*hidden
			error
		}{},
		[]interface {
			Methods
			B(...struct {
				x int
				Plain
			}) Pair[Plain, byte]
		}{},
		Pair[int, Plain]{}, Pair[local, any]{}, Pair[Pair[[]byte, *hidden], map[string]func(...int)]{},
		Pair[struct {
			Plain
			*hidden
			Alias
			int
			error
			Pair[int, int]
			x any `c:"[d]"`
		}, unsafe.Pointer]{},
		Pair[interface {
			Methods
			error
		}, chan Methods]{},
	}
}

func shadow() any {
	type namesake [4]int
	return namesake{}
}
