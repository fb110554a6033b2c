(define (problem night) (:domain quay) (:objects b1 b2 - boat)
  (:init (out b1) (out b2)) (:goal (and (moored b1) (moored b2))))