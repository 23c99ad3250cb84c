// Untrusted bytecode run in a sandbox: defer and recover turn runtime errors and the machine's own panics
// into results, deferred calls unwind in order, and an unknown panic is raised again.
package stackvm

import (
	"runtime"
	"testing"

	"programs/same"
)

type Trap struct {
	Reason string
	PC     int
}

type machine struct {
	stack       []int64
	fuel, depth int
	unwound     []int
}

func (m *machine) push(v int64) { m.stack = append(m.stack, v) }

func (m *machine) pop() int64 {
	v := m.stack[len(m.stack)-1]
	m.stack = m.stack[:len(m.stack)-1]
	return v
}

func (m *machine) run(code string) {
	m.depth++
	defer func(level int) {
		m.depth--
		m.unwound = append(m.unwound, level)
	}(m.depth)
	for pc := range len(code) {
		if m.fuel--; m.fuel < 0 {
			panic(Trap{"out of fuel", pc})
		}
		switch op := code[pc]; op {
		case '+':
			m.push(m.pop() + m.pop())
		case '*':
			m.push(m.pop() * m.pop())
		case '/':
			b, a := m.pop(), m.pop()
			m.push(a / b)
		case 'r': // run the program again until the top of the stack is large
			if m.stack[len(m.stack)-1] < 1000 {
				m.run(code)
			}
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
			m.push(int64(op - '0'))
		default:
			panic("verifier let through opcode " + string(rune(op)))
		}
	}
}

type Result struct {
	Value   int64
	Fault   string
	PC      int
	Unwound []int
}

func sandbox(code string, input int64) (res Result) {
	m := &machine{stack: []int64{input}, fuel: 120}
	defer func() { res.Unwound = m.unwound }()
	defer func() {
		switch r := recover().(type) {
		case nil:
		case Trap:
			res.Fault, res.PC = r.Reason, r.PC
		case runtime.Error:
			res.Fault = r.Error()
		default:
			panic(r)
		}
	}()
	m.run(code)
	return Result{Value: m.pop()}
}

//gokernel:parallel
func RunAll(results []Result, programs []string) {
	for i, code := range programs {
		results[i] = sandbox(code, int64(i%50))
	}
}

func Check(t *testing.T) {
	samples := []string{"3*4+", "2*r", "0/", "++", "7+3/", "1+r", "9*9*r5/"}
	programs := make([]string, 700)
	for i := range programs {
		programs[i] = samples[i%len(samples)]
	}
	got, want := make([]Result, 700), make([]Result, 700)
	RunAll(want, programs)
	same.OK(t, RunAllKernel(t.Context(), got, programs))
	same.Bits(t, got, want)

	programs[333], programs[600] = "1+?", "!"
	clear(got)
	err := RunAllKernel(t.Context(), got, programs)
	same.Panic(t, err, func() { RunAll(want, programs) })
	same.Bits(t, got[:333], want[:333])
}
