package runtime

import (
	"time"

	"github.com/gokernel/gokernel/runtime/choice"
	"github.com/gokernel/gokernel/runtime/placement"
)

// A course is what auto has done in a call.
type course struct {
	*prospect
	loops  placement.Call
	latest placement.Decision
	plain  time.Time // when the stub began to run the latest as it is written, if it has

	// The decision against a fused loop is timed by the loops that run instead.
	unfused     placement.Decision
	unfusedLeft int
	unfusedTook time.Duration
}

var courses = poolOf[course]()

// ownCourse begins the call's course, unless it has one.
func (c *Call) ownCourse() *course {
	if c.course == nil {
		c.course = courses.Get().(*course)
		c.course.prospect = installed.advisor.prospectOf(c.plan)
	}
	return c.course
}

// predictions are those of the latest decision, by the names of devices.
func (k *course) predictions() map[string]time.Duration {
	names := [placement.Places]string{choice.Seq, choice.CPU, "gpu"}
	if d := k.device.Load(); d != nil {
		names[placement.Device] = d.name.String()
	}
	predicted := map[string]time.Duration{}
	for place, expected := range k.latest.Expected {
		if expected > 0 {
			predicted[names[place]] = expected
		}
	}
	return predicted
}

func (k *course) learn(took time.Duration) {
	k.Record(&k.latest, took)
	if k.unfusedLeft > 0 {
		if k.unfusedTook += took; k.unfusedLeft == 1 {
			k.endUnfused()
		} else {
			k.unfusedLeft--
		}
	}
}

// endPlain times a loop that the stub has run. The host code after it counts too, which matters only where the loop does not.
func (k *course) endPlain() {
	if !k.plain.IsZero() {
		k.learn(time.Since(k.plain))
		k.plain = time.Time{}
	}
}

func (k *course) endUnfused() {
	if k.unfusedTook > 0 {
		k.Record(&k.unfused, k.unfusedTook)
	}
	k.unfusedLeft, k.unfusedTook = 0, 0
}

// endCourse learns from the whole call.
func (c *Call) endCourse() {
	k := c.course
	if k == nil {
		return
	}
	k.endPlain()
	k.endUnfused()
	k.End(&k.loops)
	*k, c.course = course{}, nil
	courses.Put(k)
}
