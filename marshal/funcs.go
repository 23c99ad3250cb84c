package marshal

import (
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"
)

// sentFuncs are the funcs that were sent. Each goes with its handle as its environment, and so comes back as it was.
type sentFuncs struct {
	numbers map[uintptr]uint64        // by the address of their code
	listed  map[uint64]unsafe.Pointer // a value for each number that is not foreign
}

const maxFuncNumber = 1<<(63-FuncShift) - 1

// funcWord returns what stands for a func value that is not nil.
//
//go:norace
func (m *Image) funcWord(value unsafe.Pointer) (uint64, error) {
	f, code := &m.funcs, *(*uintptr)(value)
	number, ok := f.numbers[code]
	if !ok {
		if f.numbers == nil {
			f.numbers, f.listed = map[uintptr]uint64{}, map[uint64]unsafe.Pointer{}
		}
		symbol := canonical(runtime.FuncForPC(code).Name())
		if number = m.funcNumber(code, symbol); number != 0 {
			f.listed[number] = value
		} else if number = m.foreign.number(&m.schema, "func "+symbol); number > maxFuncNumber {
			return 0, unfit("the arguments hold more than %d different funcs and dynamic types", maxFuncNumber)
		}
		f.numbers[code] = number
	}
	return number<<FuncShift + m.foreign.handle(value), nil
}

// funcNumber finds code among the Funcs, or returns 0.
func (m *Image) funcNumber(code uintptr, symbol string) uint64 {
	// All instances of a generic function have one symbol, and may be closures.
	unique := symbol != "" && !strings.Contains(symbol, "[")
	for i, f := range m.schema.Funcs {
		if f.Value != nil && reflect.ValueOf(f.Value).Pointer() == code || unique && parseName(f.Symbol).text == symbol {
			return uint64(i + 1)
		}
	}
	if !isLiteral(symbol) {
		return 0
	}
	file, line := runtime.FuncForPC(code).FileLine(code)
	return uint64(1 + slices.IndexFunc(m.schema.Funcs, func(f Func) bool { return f.Literal.covers(symbol, file, line) }))
}

// covers reports whether l is the source of a literal, in its own package or inlined into another.
func (l Literal) covers(symbol, file string, line int) bool {
	return l.From <= line && line <= l.To && path.Base(file) == l.File &&
		(strings.HasPrefix(symbol, canonical(l.Package+".")) || strings.Contains(symbol, "."+l.Outer+"."))
}

// isLiteral reports whether a symbol ends as those of func literals do, in .func1 or .1.
func isLiteral(symbol string) bool {
	stem := strings.TrimRight(symbol, "0123456789")
	return stem != symbol && strings.HasSuffix(strings.TrimSuffix(stem, "func"), ".")
}

// hostFunc is the inverse of funcWord.
func (m *Image) hostFunc(word uint64) (unsafe.Pointer, error) {
	if value := m.foreign.value(word & (1<<FuncShift - 1)); value != nil {
		return value, nil
	}
	number := word >> FuncShift
	if number-1 >= uint64(len(m.schema.Funcs)) {
		return nil, stray(word)
	}
	switch f := &m.schema.Funcs[number-1]; {
	case f.Value != nil:
		return (*iface)(unsafe.Pointer(&f.Value)).data, nil
	case m.funcs.listed[number] != nil:
		return m.funcs.listed[number], nil
	case f.Symbol != "":
		return nil, unfit("func %s was made on the device and cannot cross to the host, which has no name for it; return a number or other data that stands for it", f.Symbol)
	default:
		return nil, unfit("a closure or method value that was made on the device cannot cross to the host; return the data that it needs instead")
	}
}
