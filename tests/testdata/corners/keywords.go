// Any Go identifier works in a kernel: words that OpenCL C or PTX reserve or predefine, names
// outside ASCII, and names that differ only in characters a careless renaming would drop.
package keywords

import (
	"testing"

	"programs/same"
)

type float4 struct {
	global, half float32
	union        int32
	größe, grüße int32
}

var (
	constant  = int32(9)
	M_PI      = float32(3)
	WARP_SZ   = int32(5)
	__private = [2]int32{4, 6}
)

func get_global_id(unsigned int32) int32 { return unsigned*3 + 1 }

func barrier(void, NULL int32) int32 { return void ^ NULL }

func dot(long, short float32) float32 { return long - short }

func 倍(数 int32) int32 { return 数 + 数 }

func 半(数 int32) int32 { return 数 / 2 }

func (this float4) sizeof() int32 { return this.union + this.größe - 2*this.grüße }

func float4_sizeof(typedef float4) int32 { return typedef.union * 7 }

//gokernel:parallel
func Convolve(kernel []float32, local []float4, restrict int32, α, β float32) {
	for tid := range local {
		volatile, char := int32(tid), &local[tid]
		double := kernel[tid%len(kernel)]
		char.global = dot(double, α) * M_PI
		char.half = dot(β, double)
		char.größe, char.grüße = 倍(volatile), 半(volatile)
	while:
		for do := range restrict {
			for _, static := range __private {
				if do*static > volatile {
					break while
				}
				char.union += barrier(get_global_id(do), static+constant)
			}
		}
		reg, ret := char.sizeof(), float4_sizeof(*char)
		char.union = reg*WARP_SZ + ret
	}
}

func Check(t *testing.T) {
	weights := []float32{0.25, -1.5, 7, 0.1, 3}
	got, want := make([]float4, 600), make([]float4, 600)
	Convolve(weights, want, 40, 0.7, -2.2)
	same.OK(t, ConvolveKernel(t.Context(), weights, got, 40, 0.7, -2.2))
	same.Bits(t, got, want)
}
