package runtime_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/gokernel/gokernel"
	"github.com/gokernel/gokernel/internal/testenv"
	"github.com/gokernel/gokernel/runtime/testdata/version1"
)

func TestFilesOfVersion1StillRun(t *testing.T) {
	for _, device := range testenv.Devices(t) {
		t.Run(device, func(t *testing.T) {
			ctx := gokernel.WithDevice(t.Context(), device)
			x, y := slices.Repeat([]int32{1, -7, 30}, 3001), make([]int32, 9003)
			wantX, wantY := slices.Clone(x), slices.Clone(y)
			for _, values := range [][]any{nil, {x}, {x, y}} {
				kept := gokernel.Keep(values...)
				sum, err := version1.RelaxKernel(ctx, x, y, 3)
				if err := errors.Join(err, kept.Close()); err != nil {
					t.Fatal(err)
				}
				if sum != version1.Relax(wantX, wantY, 3) || !slices.Equal(x, wantX) || !slices.Equal(y, wantY) {
					t.Errorf("with %d values kept, Relax differs from the plain function", len(values))
				}
			}

			lists := []*version1.Link{{Value: 1}, nil}
			err := version1.PushKernel(ctx, lists, []int{5, 0})
			if _, ok := errors.AsType[*gokernel.PanicError](err); !ok {
				t.Errorf("dividing by zero: got %v, want a PanicError", err)
			}
			if want := []*version1.Link{{Next: &version1.Link{Value: 1}, Value: 20}, nil}; !reflect.DeepEqual(lists, want) {
				t.Errorf("Push left %+v, want %+v", lists[0], want[0])
			}
		})
	}
}
