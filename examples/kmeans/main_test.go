package main

import (
	"math"
	"testing"

	"github.com/gokernel/gokernel/examples/internal/demotest"
	"github.com/gokernel/gokernel/internal/testenv"
)

func TestDevicesFindTheClouds(t *testing.T) {
	const clusters = side * side
	centres, err := job(clouds(200*clusters+5), clusters, new(int)).Race(t.Output(), testenv.Devices(t))
	if err != nil {
		t.Fatal(err)
	}
	found := 0
	for cloud := range clusters {
		want := site(cloud)
		if c := centres[nearest(want, centres)]; math.Hypot(c.X-want.X, c.Y-want.Y) < 0.4 {
			found++
		}
	}
	if found < clusters*7/8 { // k-means may settle with two centres in one cloud
		t.Errorf("found %d of %d clouds", found, clusters)
	}
}

func BenchmarkCluster(b *testing.B) { demotest.AgainstCPU(b, job(clouds(1<<24), side*side, new(int))) }
