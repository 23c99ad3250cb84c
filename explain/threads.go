package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/units"
	"github.com/gokernel/gokernel/runtime/plan"
)

func (l *loop) threads() Threads {
	p := &l.Plan
	main := &p.General
	if p.Fast.Name != "" {
		main = &p.Fast
	}
	t := Threads{PerThread: main.Run, PerGroup: main.Lanes}
	for _, counter := range l.Counters {
		t.Counters = append(t.Counters, cmp.Or(counter.Name, "_"))
	}
	for _, k := range append(p.Kernels(), &p.Team, &p.FastTeam) {
		if k.Name != "" {
			t.Kernels = append(t.Kernels, k.Name)
		}
	}
	say := func(applies bool, format string, args ...any) {
		if applies {
			t.How = append(t.How, fmt.Sprintf(format, args...))
		}
	}
	if p.InOrder != "" {
		say(true, "It runs in order on the host, because of %s.", p.InOrder)
		return t
	}
	nest, folds := len(t.Counters) > 1, p.Fold.Name != ""
	say(nest, "The loops over %s run as one, and neighbouring threads take neighbouring values of %s.", list(t.Counters), t.Counters[len(t.Counters)-1])
	say(nest && !folds && !main.Heavy, "Where there are plenty, a thread takes several values of %s in turn.", t.Counters[0])
	say(main.Run == 1 && (!nest || folds || main.Heavy), "Each iteration has a thread of its own.")
	say(main.Run > 1 && !l.account.Vectors, "Each thread takes %d iterations.", main.Run)
	say(main.Run > 1 && l.account.Vectors, "Each thread takes %d iterations, and moves their elements 16 bytes at a time.", main.Run)
	say(folds && l.accumulates("built-in", "extreme", "custom"), "Groups of %d threads combine their results, and a second kernel combines those of the groups.", main.Lanes)
	say(l.accumulates("scan"), "Groups of %d threads add up their terms first, so that each knows the running value at which it starts.", main.Lanes)
	say(len(p.Filters) > 0, "Each group counts what it appends, so that the elements land in the plain loop's order.")
	say(len(p.Tables) > 0, "Each group gathers its terms in a table of its own, in fast memory, and adds that to the bins at the end.")
	say(len(p.Tables) == 0 && l.accumulates("histogram"), "Threads update the bins by atomic operations.")
	say(p.Team.Name != "", "If the inner loop at %s is long, or the iterations are few, up to %d threads share each iteration instead.", l.sharedLines(), p.Team.Lanes)
	say(p.Team.Name == "" && len(l.Shared) > 0, "The inner loop at %s stays with one thread: it is short, or it allocates, or its iterations may meet.", l.sharedLines())
	if len(p.Blocks) > 0 {
		say(true, "If the inner loop is long, a group takes up to %s iterations in step, and loads what they share only once.", tile(&p.Blocks[0]))
	}
	say(main.Frame > 0, "Each thread keeps %s in the device's main memory, which is slower than registers.", units.Bytes(main.Frame))
	say(p.Prints, "What it prints is put in order afterwards. On the CPU it runs on one core.")
	return t
}

func (l *loop) accumulates(kinds ...string) bool {
	for _, a := range l.Accumulations {
		if slices.Contains(kinds, a.Kind) {
			return true
		}
	}
	return false
}

func (l *loop) sharedLines() string {
	var lines []string
	for _, pos := range l.Shared {
		lines = append(lines, fmt.Sprint("line ", pos.Line))
	}
	return list(lines)
}

func tile(b *plan.Blocks) string {
	if b.Columns == 1 {
		return fmt.Sprint(b.Rows)
	}
	return fmt.Sprintf("%d×%d", b.Rows, b.Columns)
}

// list is "a, b and c".
func list(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}
