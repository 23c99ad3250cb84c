package sample

type tag struct {
	level uint16
	on    bool
}

type record struct {
	live   bool
	weight float64
	_      int32
	color  [3]uint8
	tag
	empty struct{}
	tags  [2]tag
	name  string
	end   [0]int
}

func newRecord(s *State, n int64) record {
	return record{live: n&1 == 0, weight: s.X, color: [3]uint8{1: uint8(n)}, tag: tag{uint16(n), true}, name: s.S}
}

type holder struct {
	err   error
	hook  func()
	table map[int]int
}

func Structs(s *State) {
	a, b := newRecord(s, s.A), newRecord(s, s.B)
	putBool(s, a == b, a != b, a.tag == b.tag, a.color == b.color, a == record{}, a.empty == b.empty)
	old := a
	a.tags[s.C&1].level++
	a.tags[0], a.tags[1] = a.tags[1], a.tags[0]
	a.tag = tag{level: a.level + 1, on: a.level == 0}
	put(s, old.tags[0].level, a.tags[0].level, a.tags[1].level, a.level, newRecord(s, s.C).level)
	put(s, newRecord(s, s.A).color[s.B&1])
	putString(s, newRecord(s, 0).name)

	type padded struct{ _, kept int }
	putBool(s, padded{1, 2} == padded{3, 2})
	var h holder
	putBool(s, h.err == nil, h.hook != nil, h.table == nil)
	for range 2 {
		var fresh [3]int
		fresh[s.A&1]++
		put(s, fresh[:]...)
	}
}

type grid struct {
	id    int8
	cells [3][70]int16
	_     [70]byte
	tags  [40]tag
	scale float64
}

func newGrid(seed int64) (g grid, cells int) {
	for i := range 70 {
		g.cells[i%3][i] = int16(seed) * int16(i)
	}
	g.tags[seed&31].on = true
	return g, 210
}

func (g grid) bumped(i int64) grid {
	g.cells[1][i&63]++
	return g
}

func swapped(a, b *grid) (grid, grid) { return *b, *a }

func LargeValues(s *State) {
	a, cells := newGrid(s.A)
	b := a.bumped(s.B)
	a.scale, b.scale = s.X, s.Y
	putBool(s, a == b, a.tags == b.tags, a.cells[0] != b.cells[0], a.cells[1] == b.cells[1], a == grid{})
	a, b = b, a
	a, b = swapped(&a, &b)
	a = a.bumped(1).bumped(1)
	put(s, a.cells[1][1], b.cells[1][s.B&63], a.bumped(s.C).cells[1][s.C&63], int16(cells))
	b = grid{id: b.id + 1}
	put(s, b.cells[1][1], int16(b.id))

	var line [101]int32
	for i := range line {
		line[i] = int32(i)
	}
	*(*[100]int32)(line[1:]) = *(*[100]int32)(line[:])
	put(s, line[1], line[2], line[100])
}

func bump(p *int32) { *p += 100 }

// RangeCopies changes arrays, by each route, while a loop ranges over their copies.
func RangeCopies(s *State) {
	small, alias := digits(), digits()
	for i, v := range small {
		small[(i+1)%8] += v
	}
	p := &alias
	for i, v := range alias {
		p[(i+1)%8] += v
	}
	put(s, small[7], alias[7])

	var large [80]int32
	var sum int32
	for i, v := range large {
		bump(&large[(i+1)%80])
		sum += v
	}
	for _, v := range large {
		clear(large[70:])
		sum += v
	}
	for _, v := range large {
		sum += v
	}
	put(s, sum)
}

func CopyAndClear(s *State) {
	x := digits()
	put(s, copy(x[s.A&7:], x[s.B&7:]))
	clear(x[s.C&3 : 4])
	put(s, x[:]...)

	var text [5]byte
	put(s, copy(text[:], s.S), copy([]int(nil), []int{1}))
	put(s, text[:]...)

	records := []record{newRecord(s, 1), newRecord(s, 2), newRecord(s, 3)}
	copy(records[1:], records)
	put(s, records[1].level, records[2].level)
}

type label string

func Strings(s *State) {
	a, b := s.S, s.T
	putBool(s, a == b, a != b, a < b, a <= b, a > b, a >= b, a == "", a != "ab", label(a) < "b")
	putString(s, min(a, b))
	putString(s, max(a, b, "a"))
	switch a {
	case "a", "é":
		put(s, 1)
	case b:
		put(s, 2)
	}
}

func Runes(s *State) {
	for i, r := range s.S {
		put(s, int32(i), r)
	}
	for range s.T {
		put(s, 1)
	}
}
