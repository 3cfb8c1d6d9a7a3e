# YOLOv8's backbone and top-down neck, slimmed for two cores. One strided convolution replaces the
# first two, whose half-resolution maps cost the most memory traffic.
nc: 15
activation: torch.nn.ReLU(inplace=True)
backbone:
  - [-1, 1, Conv, [32, 6, 4, 1]] # 0: stride 4
  - [-1, 1, Conv, [48, 3, 2]] # 1: stride 8
  - [-1, 1, C2f, [48, True]]
  - [-1, 1, Conv, [96, 3, 2]] # 3: stride 16
  - [-1, 2, C2f, [96, True]]
  - [-1, 1, Conv, [160, 3, 2]] # 5: stride 32
  - [-1, 2, C2f, [160, True]]
  - [-1, 1, SPPF, [96, 5]]
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 4], 1, Concat, [1]]
  - [-1, 1, C2f, [64]] # 10: stride 16
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 2], 1, Concat, [1]]
  - [-1, 1, C2f, [64]] # 13: stride 8
