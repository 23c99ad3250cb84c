package runtime

import "github.com/gokernel/gokernel/runtime/driver"

// blockGrid is the launch of the loop's kernel with blocks, if that is the one to run.
func (o *offload) blockGrid() (shape driver.Grid, ok bool) {
	b := &o.plan.Blocks
	if b.Kernel.Name == "" || o.plan.Fast.Name != "" && !o.fast || o.bounds[b.Trips].Empty() {
		return shape, false
	}
	rows := o.axes[0].count
	return o.shaper.Blocks(b, rows, o.iterations/rows, o.bounds[b.Trips].Lo)
}

func (o *offload) suitsBlocks() bool {
	_, ok := o.blockGrid()
	return ok
}

func (o *offload) launchBlocks() error {
	shape, _ := o.blockGrid()
	return o.launch(&o.plan.Blocks.Kernel, shape, launch{})
}
