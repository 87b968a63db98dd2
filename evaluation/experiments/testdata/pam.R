# Prints the clusters that TestPAMAgreesWithR expects (R 4.2, cluster 2.1).
i <- 0:29
points <- cbind((i * i * 7) %% 31 + i / 10, (i * 11) %% 17)
for (k in 2:3) cat(cluster::pam(dist(points), k)$clustering - 1, "\n", sep = "")
