// A device formats only by constant formats, and only operands that need no reflection.
package formatting

import (
	"fmt"
	"os"
)

type Point struct{ X, Y int }

//gokernel:parallel
func Label(out []string, points []Point, names map[int]string, format string) {
	for i := range out {
		out[i] = fmt.Sprintf(format, i)   // refuse: not a constant
		out[i] += fmt.Sprint(points[i])   // refuse: formatting.Point
		out[i] += fmt.Sprint(names)       // refuse: map[int]string
		out[i] += fmt.Sprintf("%p", &out) // refuse: with %p
		fmt.Fprintln(os.Stderr, i)        // refuse: do I/O outside the loop
		fmt.Sscan(out[i])                 // refuse: fmt.Sscan
	}
}
