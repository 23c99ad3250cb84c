// A parameter sweep of differential equations: func-typed parameters and fields, closures made in the
// kernel, and method values with value and pointer receivers.
package ode // large

import (
	"math"
	"testing"

	"programs/same"
)

type (
	State   struct{ X, V float64 }
	Force   func(t float64, s State) float64
	Stepper func(f Force, t, dt float64, s State) State
)

func Euler(f Force, t, dt float64, s State) State {
	v := s.V + dt*f(t, s)
	return State{s.X + dt*v, v}
}

func Midpoint(f Force, t, dt float64, s State) State {
	mid := State{s.X + dt/2*s.V, s.V + dt/2*f(t, s)}
	return State{s.X + dt*mid.V, s.V + dt*f(t+dt/2, mid)}
}

type Spring struct{ K float64 }

func (sp Spring) Force(_ float64, s State) float64 { return -sp.K * s.X }

func Pendulum(length float64) Force {
	return func(_ float64, s State) float64 { return -9.81 / length * math.Sin(s.X) }
}

func damped(f Force, c float64) Force {
	return func(t float64, s State) float64 { return f(t, s) - c*s.V }
}

type Extent struct{ Lo, Hi float64 }

func (e *Extent) Observe(s State) { e.Lo, e.Hi = min(e.Lo, s.X), max(e.Hi, s.X) }

func spring(k float64) Force { return Spring{k}.Force }

func driven(k float64) Force {
	return func(t float64, s State) float64 { return math.Cos(k*t) - s.X*s.X*s.X }
}

var floor float64

type Experiment struct {
	Model   func(k float64) Force
	K       float64
	Damping float64
	Stop    func(State) bool // optional
}

func (e *Experiment) run(f Force, step Stepper, observe func(State)) State {
	const dt = 0.01
	s := State{X: 1}
	for n := 0; n < 300 && (e.Stop == nil || !e.Stop(s)); n++ {
		s = step(f, float64(n)*dt, dt, s)
		observe(s)
	}
	return s
}

type Outcome struct {
	Final       State
	Swing       Extent
	Evaluations int
}

//gokernel:parallel
func Sweep(experiments []Experiment, step Stepper) []Outcome {
	outcomes := make([]Outcome, len(experiments))
	for i, e := range experiments {
		var swing Extent
		force, evaluations := e.Model(e.K), 0
		counted := func(t float64, s State) float64 {
			evaluations++
			return force(t, s)
		}
		final := e.run(damped(counted, e.Damping), step, swing.Observe)
		outcomes[i] = Outcome{final, swing, evaluations}
	}
	return outcomes
}

func grounded(s State) bool { return s.X < floor }

func Check(t *testing.T) {
	floor = 0
	experiments := make([]Experiment, 400)
	for i := range experiments {
		model := []func(float64) Force{spring, Pendulum, driven}[i%3]
		e := Experiment{Model: model, K: 1 + float64(i)/20, Damping: float64(i%5) / 10}
		if i%4 == 0 {
			e.Stop = grounded
		}
		experiments[i] = e
	}
	for _, step := range []Stepper{Euler, Midpoint} {
		floor -= 0.25 // each call sees the variable, not its first value
		got, err := SweepKernel(t.Context(), experiments, step)
		same.OK(t, err)
		same.Bits(t, got, Sweep(experiments, step))
	}
}
