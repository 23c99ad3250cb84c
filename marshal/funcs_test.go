package marshal

import (
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func TestALiteralsSymbolCountsOnlyWithItsLines(t *testing.T) {
	code := reflect.ValueOf(func() {}).Pointer()
	fn := runtime.FuncForPC(code)
	symbol := canonical(fn.Name())
	_, line := fn.FileLine(code)
	at := func(line int) Literal {
		return Literal{Package: strings.TrimSuffix(mainPrefix(), "."), Outer: t.Name(), File: "funcs_test.go", From: line, To: line}
	}
	number := func(funcs ...Func) uint64 { return (&Image{schema: Schema{Funcs: funcs}}).funcNumber(code, symbol) }
	want(t, "both", number(Func{Symbol: symbol, Literal: at(line)}), 1)
	want(t, "no lines known", number(Func{Symbol: symbol}), 1)
	want(t, "they disagree", number(Func{Symbol: symbol, Literal: at(line + 1)}, Func{Literal: at(line)}), 0)
}
