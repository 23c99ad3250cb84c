package batch

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestAFunctionMayChangeItsBatch(t *testing.T) {
	errZero := errors.New("zero")
	invert := Stub[int, int](func(_ context.Context, items []int) (inverses []int, _ error) {
		for i := range items {
			items[i] -= 3
		}
		if slices.Contains(append(items, 1), 0) {
			return nil, errZero
		}
		for _, item := range items {
			inverses = append(inverses, 1000/item)
		}
		return inverses, nil
	})
	got := invert.Run(t.Context(), []int{4, 5, 3, 7})
	if want := []Outcome[int]{{Value: 1000}, {Value: 500}, {Err: errZero}, {Value: 250}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTooFewResultsAreNoItemsFault(t *testing.T) {
	none := Stub[int, int](func(context.Context, []int) ([]int, error) { return nil, nil })
	if err := none.Run(t.Context(), []int{1, 2})[0].Err; !errors.As(err, new(General)) {
		t.Errorf("got %v", err)
	}
}
