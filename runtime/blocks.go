package runtime

import (
	"github.com/gokernel/gokernel/runtime/driver"
	"github.com/gokernel/gokernel/runtime/plan"
)

// chooseBlocks is the kernel with blocks that is to run, if any, and its launch.
func (o *offload) chooseBlocks() (*plan.Kernel, driver.Grid) {
	choices := o.plan.Blocks
	if len(choices) == 0 || o.plan.Fast.Name != "" && !o.fast || o.bounds[choices[0].Trips].Empty() {
		return nil, driver.Grid{}
	}
	rows := o.axes[0].count
	return o.shaper.Blocks(choices, rows, o.iterations/rows, o.bounds[choices[0].Trips].Lo)
}

func (o *offload) suitsBlocks() bool {
	k, _ := o.chooseBlocks()
	return k != nil
}

func (o *offload) launchBlocks() error {
	k, shape := o.chooseBlocks()
	return o.launch(k, shape, launch{})
}
