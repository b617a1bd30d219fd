package geo

import "math"

// Blurred is the nearest point on a grid of hundredths of a degree, whose lines are about a kilometre apart.
func (p Point) Blurred() Point {
	return Point{Lng: math.Round(p.Lng*100) / 100, Lat: math.Round(p.Lat*100) / 100}
}
