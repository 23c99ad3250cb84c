package demo

import (
	"errors"
	"image"
	"image/png"
	"os"
)

// Save writes a picture as a PNG file.
func Save(path string, picture image.Image) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(png.Encode(f, picture), f.Close())
}
