package passes

import "testing"

func TestWhichPanicsAndDefersNeedAHeap(t *testing.T) {
	for name, want := range map[string]bool{"PanicWithConstant": false, "DeferOnce": false, "Recover": false, "DeferInLoop": true} {
		if got := compileSample(t, name).Plan.Heap; got != want {
			t.Errorf("%s: Heap is %v, want %v", name, got, want)
		}
	}
}
