// Spreadsheet formulas by recursive descent: mutual recursion a few hundred calls deep, strconv,
// and an error returned out of the loop (a sentinel, errors.New, fmt.Errorf with %w, a *strconv.NumError).
package calc // large

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"programs/same"
)

var ErrDivZero = errors.New("division by zero")

type parser struct{ rest string }

// accept consumes the next character if it is one of set, and returns it or 0.
func (p *parser) accept(set string) (c byte) {
	p.rest = strings.TrimLeft(p.rest, " ")
	if p.rest != "" && strings.IndexByte(set, p.rest[0]) >= 0 {
		c, p.rest = p.rest[0], p.rest[1:]
	}
	return c
}

func (p *parser) sum() (float64, error) {
	v, err := p.product()
	for err == nil {
		op := p.accept("+-")
		if op == 0 {
			break
		}
		var w float64
		if w, err = p.product(); op == '-' {
			w = -w
		}
		v += w
	}
	return v, err
}

func (p *parser) product() (float64, error) {
	v, err := p.operand()
	for err == nil {
		var w float64
		switch p.accept("*/") {
		case '*':
			w, err = p.operand()
			v *= w
		case '/':
			if w, err = p.operand(); err == nil && w == 0 {
				return 0, ErrDivZero
			}
			v /= w
		default:
			return v, nil
		}
	}
	return 0, err
}

func (p *parser) operand() (float64, error) {
	if p.accept("(") != 0 {
		v, err := p.sum()
		if err == nil && p.accept(")") == 0 {
			return 0, errors.New("missing closing parenthesis")
		}
		return v, err
	}
	end := strings.IndexAny(p.rest, "+-*/() ")
	if end < 0 {
		end = len(p.rest)
	}
	number := p.rest[:end]
	p.rest = p.rest[end:]
	return strconv.ParseFloat(number, 64)
}

//gokernel:parallel
func Recalculate(values []float64, formulas []string) error {
	for i, formula := range formulas {
		p := parser{formula}
		v, err := p.sum()
		if err != nil {
			return fmt.Errorf("cell A%d %q: %w", i+1, formula, err)
		}
		values[i] = v
	}
	return nil
}

func Check(t *testing.T) {
	formulas := make([]string, 900)
	for i := range formulas {
		formulas[i] = fmt.Sprintf("(%d.25 + 3e2) * %d / (7 - 0.%d)", i, i%17, i)
	}
	formulas[40] = strings.Repeat("1 + 1/(", 100) + "1" + strings.Repeat(")", 100)
	got, want := make([]float64, 900), make([]float64, 900)
	same.OK(t, Recalculate(want, formulas))
	same.OK(t, RecalculateKernel(t.Context(), got, formulas))
	same.Bits(t, got, want)

	for i, bad := range []string{"4 / (2 - 2)", "(1 + 2", "3 * twelve"} {
		at := 700 - 200*i
		formulas[at] = bad
		clear(got)
		wantErr := Recalculate(want, formulas)
		err := RecalculateKernel(t.Context(), got, formulas)
		same.Bits(t, fmt.Sprint(err), wantErr.Error())
		same.Bits(t, errors.Is(err, ErrDivZero), i == 0)
		same.Bits(t, errors.Is(err, strconv.ErrSyntax), i == 2)
		same.Bits(t, got[:at], want[:at])
	}
}
