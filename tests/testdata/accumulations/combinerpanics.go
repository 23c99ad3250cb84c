// A combiner's panic counts only if the plain loop has it, and no write is made twice.
//
// in order
package combinerpanics

import (
	"slices"
	"testing"

	"programs/same"
)

func add(a, b int) int {
	if a+b < 0 {
		panic("overdrawn")
	}
	return a + b
}

type Account struct {
	Balance int
	Debits  []int
}

//gokernel:reduce
func (a *Account) Post(balances, amounts []int) {
	for i, v := range amounts {
		a.Balance = add(a.Balance, v)
		balances[i] = a.Balance
		if v < 0 {
			a.Debits = append(a.Debits, i)
		}
	}
}

//gokernel:reduce
func Halve(amounts []int, balance int) int {
	for i, v := range amounts {
		amounts[i] /= 2
		balance = add(balance, v)
	}
	return balance
}

func Check(t *testing.T) {
	const n = 1500
	for _, debit := range []int{0, -n / 2, -3 * n} {
		amounts := slices.Repeat([]int{2}, n)
		amounts[n/2] = debit
		got, want, account, wantAccount := make([]int, n), make([]int, n), Account{Balance: 1}, Account{Balance: 1}
		err := account.PostKernel(t.Context(), got, amounts)
		halved := slices.Clone(amounts)
		balance, halveErr := HalveKernel(t.Context(), halved, 1)
		if debit < -n {
			same.Panic(t, err, func() { wantAccount.Post(want, amounts) })
			same.Panic(t, halveErr, func() { Halve(amounts, 1) })
			got, want = got[:n/2], want[:n/2]
		} else {
			same.OK(t, err)
			same.OK(t, halveErr)
			wantAccount.Post(want, amounts)
			same.Bits(t, balance, Halve(amounts, 1))
		}
		same.Bits(t, []any{account, got, halved}, []any{wantAccount, want, amounts})
	}
}
