// A payroll run on bad data: panics with a string, an error and fmt.Sprintf, and a nil dereference
// four calls down. The lowest failing employee decides, and everyone before is paid once.
package payroll

import (
	"errors"
	"fmt"
	"testing"

	"programs/same"
)

var ErrNoContract = errors.New("payroll: employee has no contract")

type Bracket struct{ Above, Percent int64 }

type Country struct{ Brackets []Bracket }

func (c *Country) tax(gross int64) (tax int64) {
	for _, b := range c.Brackets {
		tax += max(0, gross-b.Above) * b.Percent / 100
	}
	return tax
}

type Office struct{ Country *Country }

func (o *Office) withhold(gross int64) int64 { return o.Country.tax(gross) }

type Contract struct {
	CentsPerHour int64
	Office       *Office
}

func (c *Contract) net(hours float64) int64 {
	if c.CentsPerHour <= 0 {
		panic("payroll: rate must be positive")
	}
	gross := int64(hours * float64(c.CentsPerHour))
	return gross - c.Office.withhold(gross)
}

type Employee struct {
	ID       int
	Name     string
	Hours    float64
	Contract *Contract
	Paid     int64
}

func (e *Employee) pay() {
	if e.Contract == nil {
		panic(ErrNoContract)
	}
	if e.Hours < 0 || e.Hours > 300 {
		panic(fmt.Sprintf("payroll: %s (#%05d) reported %.1f hours", e.Name, e.ID, e.Hours))
	}
	e.Paid += e.Contract.net(e.Hours)
}

//gokernel:parallel
func Run(staff []Employee) {
	for i := range staff {
		staff[i].pay()
	}
}

func hire(n int) []Employee {
	office := &Office{&Country{[]Bracket{{100_000, 20}, {400_000, 15}}}}
	grades := []*Contract{{1800, office}, {2650, office}, {4100, office}}
	staff := make([]Employee, n)
	for i := range staff {
		staff[i] = Employee{i, fmt.Sprint("Clerk ", i), 80 + float64(i%400)/4, grades[i%3], 1000}
	}
	return staff
}

func Check(t *testing.T) {
	mistakes := []func(*Employee){
		func(e *Employee) { e.Contract = &Contract{} },
		func(e *Employee) { e.Contract = nil },
		func(e *Employee) { e.Hours = 1234.56 },
		func(e *Employee) { e.Contract = &Contract{2000, &Office{}} },
	}
	for i, mistake := range mistakes {
		got, want := hire(3000), hire(3000)
		first := 257 + 600*i
		for _, staff := range [][]Employee{got, want} {
			mistake(&staff[first])
			mistakes[(i+1)%len(mistakes)](&staff[first+1])
			mistakes[(i+2)%len(mistakes)](&staff[2999])
		}
		err := RunKernel(t.Context(), got)
		same.Panic(t, err, func() { Run(want) })
		same.Bits(t, got[:first], want[:first])
	}

	got, want := hire(3000), hire(3000)
	Run(want)
	same.OK(t, RunKernel(t.Context(), got))
	same.Bits(t, got, want)
}
