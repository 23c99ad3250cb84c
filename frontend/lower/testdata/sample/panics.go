package sample

func digits() [8]int32 { return [8]int32{3, 1, 4, 1, 5, 9, 2, 6} }

func putSlice(s *State, x []int32) {
	put(s, len(x), cap(x))
	put(s, x...)
	putBool(s, x == nil)
}

func Indexes(s *State) {
	array := digits()
	var none [0]int
	switch uint64(s.D) % 7 {
	case 0:
		put(s, array[s.A])
	case 1:
		put(s, array[:5][uint64(s.A)])
	case 2:
		put(s, digits()[int8(s.A)])
	case 3:
		put(s, s.S[uint8(s.A)])
	case 4:
		put(s, "constant"[s.A])
	case 5:
		put(s, array[1:3][2])
	case 6:
		put(s, func() [0]int { return none }()[s.A&0]) // gc reports any index as 0 here
	}
}

func Slices(s *State) {
	array := digits()
	x := array[1:4:7]
	var none []int32
	switch uint64(s.D) % 8 {
	case 0:
		putSlice(s, x[s.A:s.B])
	case 1:
		putSlice(s, x[s.A:])
	case 2:
		putSlice(s, x[:uint64(s.B)])
	case 3:
		putSlice(s, array[int8(s.A):uint16(s.B)])
	case 4:
		putString(s, s.S[s.A:s.B])
	case 5:
		putString(s, s.S[uint64(s.A):])
	case 6:
		putSlice(s, none[s.A&1:s.B&1])
	case 7:
		putSlice(s, make([]int32, 3, 5)[s.A:])
	}
}

func FullSlices(s *State) {
	array := digits()
	switch uint64(s.D) % 3 {
	case 0:
		putSlice(s, array[s.A:s.B:s.C])
	case 1:
		putSlice(s, array[1:3][s.A:s.B:s.C])
	case 2:
		putSlice(s, array[:][:uint8(s.B):uint64(s.C)])
	}
}

func ArraysFromSlices(s *State) {
	array := digits()
	var none []int32
	x := array[:s.A&7]
	putBool(s, (*[0]int32)(none) == nil, (*[0]int32)(x) == nil)
	(*[2]int32)(x)[1] = 77
	copied := [4]int32(x)
	x[0] = 0
	putSlice(s, copied[:])
}

type node struct {
	next  *node
	value int
	row   *[3]int
}

func (n node) get() int { return n.value }

func NilPointers(s *State) {
	last := node{value: 2}
	p := &node{next: &last, value: 1, row: &[3]int{7, 8, 9}}
	for range s.A & 3 {
		p = p.next
	}
	switch uint64(s.D) % 8 {
	case 0:
		put(s, p.row[s.B])
	case 1:
		putBool(s, &p.value == &last.value)
	case 2:
		put(s, p.get())
	case 3:
		for i := range p.row {
			put(s, i, len(p.row))
		}
	case 4:
		for _, v := range p.row {
			put(s, v)
		}
	case 5:
		put(s, p.row[s.B:]...)
	case 6:
		*p = node{}
	case 7:
		_ = *p
	}
}

func Explicit(s *State) {
	const problem = "odd"
	put(s, s.A)
	if s.A&1 != 0 {
		panic("it is " + problem)
	}
}

// RangeOperands ranges over operands that would panic, of which Go evaluates only some.
func RangeOperands(s *State) {
	var none *[2]int
	rows := [][2]int{{1, 2}, {3, 4}}
	switch uint64(s.D) % 6 {
	case 0:
		for k := range rows[s.A] {
			put(s, k)
			put(s, rows[s.A][k])
		}
	case 1:
		for range *none {
			put(s, 1)
		}
	case 2:
		for k := range rows[gcd(uint64(s.A), 0)] {
			put(s, k)
		}
	case 3:
		for k := range rows[len(rows)/int(s.A)] {
			put(s, k)
		}
	case 4:
		for k, _ := range rows[s.A] {
			put(s, k)
		}
	case 5:
		for k := range rows[1:][s.A/s.B] {
			put(s, k)
		}
	}
}
