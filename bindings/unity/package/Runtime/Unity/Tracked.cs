using System;
using Meshblade.Core;
using UnityEngine;
using Numerics = System.Numerics;

namespace Meshblade
{
    /// <summary>A renderer, and its object in the library's scene.</summary>
    internal sealed class Tracked
    {
        public readonly Renderer Renderer;
        public readonly SkinnedMeshRenderer Skinned;
        public readonly MeshFilter Filter;
        public Sliceable Sliceable;
        /// <summary>The mesh that it drew when it was last looked at.</summary>
        public Mesh Drawn;
        /// <summary>Null, and the object 0, if that mesh cannot be used.</summary>
        public MeshSource Source;
        public ulong Object;
        /// <summary>The point of the library's mesh that is the renderer's origin.</summary>
        public Vector3 Pivot;

        private MeshSource rigged;
        private Transform[] bones;
        private Numerics.Matrix4x4[] joints;
        private float[] weights;
        private (ulong Object, Numerics.Matrix4x4 Matrix, bool IsUsable) placed;
        private (ulong, uint, bool, float) state;

        public Tracked(Renderer renderer)
        {
            (Renderer, Skinned) = (renderer, renderer as SkinnedMeshRenderer);
            renderer.TryGetComponent(out Filter);
        }

        public Mesh Current => Skinned != null ? Skinned.sharedMesh : Filter != null ? Filter.sharedMesh : null;

        public bool IsPosed => Skinned != null && Source.BindPoses.Length + Source.BlendShapes.Length > 0;

        public Matrix4x4 MeshToWorld => Renderer.transform.localToWorldMatrix * Matrix4x4.Translate(-Pivot);

        public void Follow(NativeScene scene, bool cutsOnlyVisible)
        {
            var isDrawn = Renderer.enabled && Renderer.gameObject.activeInHierarchy;
            var matrix = isDrawn ? MeshToWorld.ToCore() : placed.Matrix;
            if (isDrawn && (placed.Object != Object || placed.Matrix != matrix)) placed = (Object, matrix, scene.SetTransform(Object, matrix));
            isDrawn &= placed.IsUsable;
            // The library cuts only what it is told is visible, and picks all that is on a layer.
            var canBeCut = Sliceable != null && Sliceable.enabled && (!cutsOnlyVisible || Renderer.isVisible);
            var now = (Object, isDrawn ? 1u << Renderer.gameObject.layer : 0u, canBeCut, Sliceable != null ? Sliceable.importance : 1);
            if (now != state) scene.SetState(Object, now.Item2, canBeCut, now.Item4);
            state = now;
            if (isDrawn && IsPosed) Pose(scene);
        }

        private void Pose(NativeScene scene)
        {
            if (rigged != Source)
                (rigged, bones, joints, weights) = (Source, Skinned.bones, new Numerics.Matrix4x4[Source.BindPoses.Length], new float[Source.BlendShapes.Length]);
            var toMesh = Renderer.transform.worldToLocalMatrix;
            for (var k = 0; k < joints.Length; k++)
                joints[k] = k < bones.Length && bones[k] != null ? (toMesh * bones[k].localToWorldMatrix * Source.BindPoses[k]).ToCore() : Numerics.Matrix4x4.Identity;
            for (var k = 0; k < weights.Length; k++) weights[k] = Skinned.GetBlendShapeWeight(k) / Math.Max(Source.BlendShapes[k].FullWeight, 1e-6f);
            try { scene.SetPose(Object, joints, weights); }
            catch (MeshbladeException error) when (error.Status == Status.Invalid) { /* A broken rig leaves the last pose. */ }
        }
    }
}
