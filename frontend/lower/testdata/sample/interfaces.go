package sample

// putPanic records the run-time error with which f panics, if it does.
func putPanic(s *State, f func()) {
	defer func() {
		if err, ok := recover().(error); ok {
			putString(s, err.Error())
		}
	}()
	f()
}

type figure interface {
	area() float64
	Sides() int
}

type resizable interface {
	figure
	resize(by ...float64)
}

type (
	square   float64
	oblong   struct{ w, h float64 }
	dot      struct{}
	borrowed struct{ *oblong }
	labeled  struct {
		tag int8
		figure
	}
	polygon [100]float64
)

func (q square) area() float64  { return float64(q * q) }
func (square) Sides() int       { return 4 }
func (o *oblong) area() float64 { return o.w * o.h }
func (*oblong) Sides() int      { return 4 }
func (dot) area() float64       { return 0 }
func (dot) Sides() int          { return 0 }
func (p polygon) Sides() int    { return len(p) }

func (p polygon) area() float64 {
	p[0]++
	return p[0] + p[99]
}

func (o *oblong) resize(by ...float64) {
	for _, k := range by {
		o.w *= k
	}
}

func pickFigure(s *State, n int64) figure {
	q, o := square(s.X), &oblong{s.Y, s.Z}
	return []figure{q, &q, o, dot{}, borrowed{o}, labeled{1, q}, &labeled{2, o}, polygon{99: s.W}, (*square)(nil), nil}[uint64(n)%10]
}

func Methods(s *State) {
	f := pickFigure(s, s.A)
	putPanic(s, func() { putFloat(s, f.area(), f.area(), figure.area(f)) })
	putPanic(s, func() {
		sides := f.Sides
		f = nil
		put(s, 1)
		put(s, sides())
	})
	if r, ok := pickFigure(s, s.B).(resizable); ok {
		r.resize(2, s.W)
		putFloat(s, figure(r).area())
	}
	o, q := oblong{s.X, 2}, square(s.Y)
	ofOblong, ofSquare := o.area, q.area
	o.w, q = 1, 1
	putFloat(s, ofOblong(), ofSquare(), (*square).area(&q))
}

func pickAny(s *State, n int64) any {
	type dot struct{}
	type pair struct {
		n int64
		x any
	}
	return []any{
		nil, s.C & 1, int(s.C & 1), s.S, s.X, pickFigure(s, s.D), dot{}, []int{1}, Methods,
		pair{s.C & 1, s.S}, pair{n / 12 & 1, []byte{}}, [2]any{n / 12 & 1, [1]func(){}},
	}[uint64(n)%12]
}

func Assertions(s *State) {
	x := pickAny(s, s.A)
	switch x := x.(type) {
	case nil:
		put(s, 0)
	case int64:
		put(s, x)
	case int, string:
		put(s, 2)
	case polygon:
		putFloat(s, x[99])
	case resizable:
		put(s, x.Sides())
	case func(*State):
		putBool(s, x == nil)
	}
	text, ok := x.(string)
	putBool(s, ok, text == s.S)
	putPanic(s, []func(){
		func() { putFloat(s, x.(float64)) },
		func() { _ = x.(dot) },
		func() { put(s, x.(resizable).Sides()) },
		func() { _ = x.(any) },
		func() { putFloat(s, pickFigure(s, s.C).(*oblong).w) },
		func() { _ = pickFigure(s, s.C).(interface{ resize(...float64) }) },
	}[uint64(s.B)%6])
}

func Equality(s *State) {
	x, y := pickAny(s, s.A), pickAny(s, s.A+s.B&1*12)
	putPanic(s, func() { putBool(s, x == y, x != pickAny(s, s.B)) })
	putBool(s, x == nil, x == s.S, 1 == x, x == dot{})
	putPanic(s, func() { putBool(s, [50]any{3: s.B & 2, 40: x} == [50]any{3: int64(0), 40: y}) })
}
