//! Single draws from the less common distributions, by the methods that NumPy uses.

use libm::{exp, lgamma, log, pow};

use super::{stream::Stream, ziggurat};

impl Stream {
    pub fn is_legacy(&self) -> bool {
        matches!(self, Stream::Legacy { .. })
    }

    pub fn exponential(&mut self) -> f64 {
        if self.is_legacy() { -log(1.0 - self.uniform()) } else { ziggurat::exponential(self) }
    }

    /// Marsaglia and Tsang's method, for a shape above one.
    pub fn gamma(&mut self, shape: f64) -> f64 {
        if shape == 0.0 || shape == 1.0 {
            return if shape == 0.0 { 0.0 } else { self.exponential() };
        }
        if shape < 1.0 {
            loop {
                let (u, v) = (self.uniform(), self.exponential());
                let y = if u <= 1.0 - shape { 0.0 } else { -log((1.0 - u) / shape) };
                let x =
                    pow(if u <= 1.0 - shape { u } else { 1.0 - shape + shape * y }, 1.0 / shape);
                if x <= v + y {
                    return x;
                }
            }
        }
        let b = shape - 1.0 / 3.0;
        loop {
            let x = self.normal();
            let v = (1.0 + x / (9.0 * b).sqrt()).powi(3);
            if v <= 0.0 {
                continue;
            }
            let u = self.uniform();
            if u < 1.0 - 0.0331 * x.powi(4) || log(u) < 0.5 * x * x + b * (1.0 - v + log(v)) {
                return b * v;
            }
        }
    }

    /// Jöhnk's method, if both weights are at most one.
    pub fn beta(&mut self, a: f64, b: f64) -> f64 {
        if a > 1.0 || b > 1.0 {
            let (x, y) = (self.gamma(a), self.gamma(b));
            return x / (x + y);
        }
        loop {
            let (x, y) = (log(self.uniform()) / a, log(self.uniform()) / b);
            if exp(x) + exp(y) <= 1.0 {
                return 1.0 / (1.0 + exp(y - x));
            }
        }
    }

    pub fn laplace(&mut self) -> f64 {
        let u = self.uniform();
        if u >= 0.5 { -log(2.0 - u - u) } else { log(u + u) }
    }

    /// Hörmann's transformed rejection, for a mean of ten or more.
    pub fn poisson(&mut self, mean: f64) -> f64 {
        if mean < 10.0 {
            let (mut count, mut product) = (0.0, 1.0);
            if mean > 0.0 {
                loop {
                    product *= self.uniform();
                    if product <= exp(-mean) {
                        break;
                    }
                    count += 1.0;
                }
            }
            return count;
        }
        let b = 0.931 + 2.53 * mean.sqrt();
        let (a, scale) = (-0.059 + 0.02483 * b, 1.1239 + 1.1328 / (b - 3.4));
        loop {
            let (u, v) = (self.uniform() - 0.5, self.uniform());
            let margin = 0.5 - u.abs();
            let k = ((2.0 * a / margin + b) * u + mean + 0.43).floor();
            let is_inside = margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2.0);
            let is_outside = k < 0.0 || margin < 0.013 && v > margin;
            let height = log(v * scale / (a / (margin * margin) + b));
            if is_inside || !is_outside && height <= k * log(mean) - mean - lgamma(k + 1.0) {
                return k;
            }
        }
    }

    pub fn binomial(&mut self, n: f64, p: f64) -> f64 {
        if p > 0.5 {
            return n - self.successes(n, 1.0 - p);
        }
        if (n == 0.0 || p == 0.0) && !self.is_legacy() { 0.0 } else { self.successes(n, p) }
    }

    /// By inversion, if few are expected.
    fn successes(&mut self, n: f64, p: f64) -> f64 {
        if n * p > 30.0 {
            return self.many_successes(n, p);
        }
        let q = 1.0 - p;
        let bound = n.min(n * p + 10.0 * (n * p * q + 1.0).sqrt()).floor();
        loop {
            let (mut count, mut chance, mut u) = (0.0, exp(n * log(q)), self.uniform());
            while u > chance && count <= bound {
                count += 1.0;
                u -= chance;
                chance *= (n - count + 1.0) * p / (count * q);
            }
            if count <= bound {
                return count;
            }
        }
    }

    /// Kachitvichyanukul and Schmeiser's BTPE: a triangle, two parallelograms and two tails.
    fn many_successes(&mut self, n: f64, p: f64) -> f64 {
        let (q, peak) = (1.0 - p, n * p + p);
        let (mode, triangle) = (peak.floor(), (2.195 * (n * p * q).sqrt() - 4.6 * q).floor() + 0.5);
        let (middle, c) = (mode + 0.5, 0.134 + 20.5 / (15.3 + mode));
        let (left, right) = (middle - triangle, middle + triangle);
        let rates = [(peak - left) / (peak - left * p), (right - peak) / (right * q)];
        let [left_rate, right_rate] = rates.map(|a| a * (1.0 + a / 2.0));
        let body = triangle * (1.0 + 2.0 * c);
        let with_left = body + c / left_rate;
        let weight = |k: f64| k * log(p / q) - lgamma(k + 1.0) - lgamma(n - k + 1.0);
        loop {
            let (u, v) = (self.uniform() * (with_left + c / right_rate), self.uniform());
            let (x, height) = match u {
                _ if u <= triangle => return (middle - triangle * v + u).floor(),
                _ if u <= body => {
                    let x = left + (u - triangle) / c;
                    (x, v * c + 1.0 - (middle - x).abs() / triangle)
                }
                _ if u <= with_left => (left + log(v) / left_rate, v * (u - body) * left_rate),
                _ => (right - log(v) / right_rate, v * (u - with_left) * right_rate),
            };
            if (0.0..=n).contains(&x.floor()) && height <= exp(weight(x.floor()) - weight(mode)) {
                return x.floor();
            }
        }
    }
}
