# Writes limma.csv and limma_values.csv, which the tests compare with. Run it in this folder.
library(limma)
set.seed(1)
group <- factor(rep(c("a", "b", "c"), c(3, 4, 5)))
batch <- factor(rep(c("x", "y"), 6))
age <- c(31, 45, 52, 28, 60, 39, 47, 55, 33, 41, 66, 58)
unequal <- matrix(rnorm(1200), 100) * exp(rnorm(100, sd = 0.4))
unequal[1:20, group == "b"] <- unequal[1:20, group == "b"] + 2.5
tables <- list(
  unequal = round(unequal, 2),
  equal = round(t(scale(t(matrix(rnorm(1200), 100)))), 2),
  tied = matrix(rpois(1200, 0.9), 100)
)
tables$tied[1, ] <- 1                         # a constant feature
tables$tied[2, ] <- as.integer(group == "b")  # a perfect fit

pvalues <- function(x, design, tested) {
  fit <- eBayes(lmFit(x, design))
  topTable(fit, tested, number = Inf, sort.by = "none")$P.Value
}
results <- do.call(rbind, lapply(names(tables), function(name) {
  x <- tables[[name]]
  pair <- lmFit(x[, 1:7], model.matrix(~ droplevels(group[1:7])))
  data.frame(
    table = name,
    group = pvalues(x, model.matrix(~ group + batch), 2:3),
    age = pvalues(x, model.matrix(~ age + group), 2),
    interaction = pvalues(x, model.matrix(~ group * batch), 5:6),
    pair = eBayes(pair)$p.value[, 2],
    t = eBayes(pair)$t[, 2],
    treat = treat(pair, lfc = 1)$p.value[, 2]
  )
}))
write.csv(cbind(results[1], signif(results[-1], 9)), "limma.csv", row.names = FALSE, quote = FALSE)
write.csv(do.call(rbind, tables), "limma_values.csv", row.names = FALSE, quote = FALSE)
