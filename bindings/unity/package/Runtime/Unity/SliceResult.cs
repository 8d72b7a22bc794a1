using System;
using System.Collections.Generic;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>What a cut did to one object. It is reused, so copy what you keep beyond the event.</summary>
    public sealed class SliceResult
    {
        internal readonly List<GameObject> pieces = new List<GameObject>();
        private readonly List<Vector3> points = new List<Vector3>();
        private readonly List<int> ends = new List<int>();
        private System.Numerics.Vector3[] scratch = Array.Empty<System.Numerics.Vector3>();

        /// <summary>What was cut. It goes after the event, unless it is skinned: then it is the first piece.</summary>
        public Sliceable Original { get; private set; }

        public IReadOnlyList<GameObject> Pieces => pieces;

        /// <summary>Where the cut met the surface, in the world, outline after outline.</summary>
        public IReadOnlyList<Vector3> OutlinePoints => points;

        /// <summary>Where each outline ends among those points.</summary>
        public IReadOnlyList<int> OutlineEnds => ends;

        internal void Begin(Sliceable original, Cutter cutter, ulong item, Matrix4x4 toWorld)
        {
            Original = original;
            pieces.Clear();
            points.Clear();
            ends.Clear();
            for (int k = 0, count = cutter.Summary.Outlines; k < count; k++)
            {
                var outline = cutter.GetOutline(k);
                if (outline.Object != item) continue;
                if (scratch.Length < outline.PointCount) scratch = new System.Numerics.Vector3[2 * outline.PointCount];
                cutter.GetOutline(k, scratch);
                for (var at = 0; at < outline.PointCount; at++) points.Add(toWorld.MultiplyPoint3x4(scratch[at].ToUnity()));
                ends.Add(points.Count);
            }
        }
    }
}
